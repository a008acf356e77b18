"""One real hub with real system accounts. The tests follow a lesson, so they run in this order."""

import contextlib
import csv
import json
import os
import pwd
import re
import secrets
import shutil
import socket
import ssl
import subprocess
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from support import CLUSTERLAB, ENVIRONMENT, ROOT, wait_for

from autograder.authoring.simulate import MODEL_NAME
from autograder.hub import accounts
from autograder.hub.folder import HubFolder, Options
from autograder.hub.tls import certificate_and_key
from autograder.record.gradebook import Gradebook

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.geteuid() != 0, reason="the hub makes system accounts")]

LESSON = "01-distances"
PATIENCE = 240
CLASS_LIST = "id,first_name,last_name\nanna,Anna,Müller\nBEN7,Ben,Okafor\ndaemon,Dae,Mon\n"
MANHATTAN = "def manhattan(a, b): return float(np.abs(a - b).sum())"

# Runs code in a kernel, or a command in a terminal, of the JupyterLab that the page shows.
RUN = """async ([kind, code]) => {
  const { baseUrl, token } = JSON.parse(document.getElementById('jupyter-config-data').textContent);
  const headers = { Authorization: `token ${token}` };
  const made = await (await fetch(`${baseUrl}api/${kind}`, { method: 'POST', headers, body: '{}' })).json();
  const path = made.id ? `api/kernels/${made.id}/channels` : `terminals/websocket/${made.name}`;
  const socket = new WebSocket(`${location.origin.replace('http', 'ws')}${baseUrl}${path}?token=${token}`);
  const header = { msg_id: 'mine', msg_type: 'execute_request', session: 'test', username: '', version: '5.3' };
  const request = { channel: 'shell', header, parent_header: {}, metadata: {}, content: { code, silent: false } };
  socket.onopen = () => socket.send(JSON.stringify(made.id ? request : ['stdin', `${code}; echo END$((1+1))\\r`]));
  let printed = '';
  await new Promise((done, fail) => {
    socket.onclose = () => fail(new Error(`The connection closed after: ${printed}`));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (made.id && message.parent_header.msg_id === 'mine') {
        printed += message.content.text ?? (message.msg_type === 'error' ? message.content.traceback.join('\\n') : '');
        if (message.content.execution_state === 'idle') done();
      } else if (message[0] === 'stdout' && (printed += message[1]).includes('END2')) done();
    };
  });
  await fetch(`${baseUrl}api/${kind}/${made.id ?? made.name}`, { method: 'DELETE', headers });
  return printed;
}"""


class Hub:
    def __init__(self, room, folder, browser):
        self.room, self.folder, self.browser = room, folder, browser
        self.log = folder.root.with_name("hub.log")
        self.exchange = folder.exchange / room.course.id
        self.passwords, self.pages, self.process = {}, {}, None

    def start(self, *options):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        command = [*CLUSTERLAB, "hub", "--folder", self.folder.root, "--port", self.port, "--assistant", "tom"]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [str(part) for part in (*command, *options)],
                cwd=self.room.root,
                env=ENVIRONMENT,
                stdout=log,
                stderr=log,
            )

        def address():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"ready at (\S+)/ ", self.log.read_text())

        self.url = wait_for(address, 3 * PATIENCE)[1]
        self.read_slips()

    def stop(self):
        for page in self.pages.values():
            page.context.close()
        self.pages.clear()
        if self.process and self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(PATIENCE)
            finally:
                self.process.kill()
                print(self.log.read_text())

    def read_slips(self):
        slips = (self.room.root / "outbox" / "slips.html").read_text()
        self.passwords |= re.findall(r'class="login">(.*?)<.*?class="password">(.*?)<', slips, re.DOTALL)
        return self.passwords

    def account(self, login):
        return f"{self.folder.root.name}-{login}"

    def home(self, login):
        return self.folder.homes / self.account(login)

    def new_page(self):
        context = self.browser.new_context(viewport={"width": 1400, "height": 900}, ignore_https_errors=True)
        context.set_default_timeout(PATIENCE * 1000)
        context.route(lambda url: not url.startswith(f"{self.url}/"), lambda route: route.abort())
        return context.new_page()

    def try_login(self, page, login, password):
        page.goto(f"{self.url}/hub/login")
        page.get_by_label("Username").fill(login)
        page.get_by_label("Password").fill(password)
        with page.expect_response(lambda response: response.request.method == "POST") as answer:
            page.keyboard.press("Enter")
        return answer.value.status

    def page(self, login):
        """Logged in, and arrived."""
        if login not in self.pages:
            page = self.pages[login] = self.new_page()
            assert self.try_login(page, login, self.passwords[login]) == 302
            page.wait_for_url(re.compile(r"^[^?]*/(user/[^/]+/lab|services/desk/desk)"))
            if login not in ("teacher", "tom"):
                page.get_by_role("heading", name="Your assignments").wait_for()
        return self.pages[login]

    @contextlib.contextmanager
    def tab(self, login):
        with contextlib.closing(self.page(login).context.new_page()) as tab:
            yield tab

    def status(self, login, path):
        with self.tab(login) as tab:
            return tab.goto(self.url + path).status

    def standings(self):
        """Of those who have handed in."""
        with Gradebook(self.room.course) as gradebook:
            return list(gradebook.standings(LESSON).handed_in.values())

    def accounts_at_work(self):
        running = (each.info for each in psutil.process_iter(["username", "status"]))
        return {each["username"] for each in running if each["status"] != psutil.STATUS_ZOMBIE} & made_accounts(self)

    def attempts(self, student):
        with Gradebook(self.room.course) as gradebook:
            return gradebook.ledger(LESSON).dossier(student).attempts


@pytest.fixture(scope="module")
def hub(pristine, browser):
    # pytest's own folders are closed to other accounts.
    top = Path(tempfile.mkdtemp(prefix="hub-", dir="/tmp"))
    top.chmod(0o755)
    room = pristine.copy(top / "course", LESSON)
    hub = Hub(room, HubFolder(top / f"t{secrets.token_hex(4)}"), browser)
    expect.set_options(timeout=PATIENCE * 1000)
    try:
        (top / "class.csv").write_text(CLASS_LIST)
        room.clusterlab("students", top / "class.csv")
        room.clusterlab("release", LESSON, "--due", "2099-06-01 12:00")
        yield hub
    finally:
        hub.stop()
        for account in pwd.getpwall():
            accounts.remove_account(hub.folder, account.pw_name)
        shutil.rmtree(top)


def made_accounts(hub):
    return {account.pw_name for account in pwd.getpwall() if account.pw_name.startswith(hub.folder.root.name)}


def row(page):
    page.get_by_role("tab", name="Assignments").click()
    return page.get_by_role("row").filter(has_text=LESSON)


def type_into(page, old, new):
    """Replaces the code of the cell that holds `old`, with the keyboard."""
    cell = page.locator(".jp-Notebook .jp-CodeCell .cm-content").filter(has_text=old).first
    # Cells far from the view are not drawn.
    for _ in range(200):
        if cell.is_visible():
            break
        page.locator(".jp-NotebookPanel .jp-WindowedPanel-outer").evaluate("node => node.scrollTop += 500")
        page.wait_for_timeout(200)
    cell.click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(new)


def test_what_is_missing_is_said_in_one_line_before_anything_changes(hub, new_classroom):
    def refusal(room, *options):
        lines = room.clusterlab("hub", "--folder", hub.folder.root, *options, ok=False).stderr.splitlines()
        assert len(lines) == 1
        assert not hub.folder.root.exists()
        assert room.root.stat().st_uid == 0
        return lines[0]

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "cannot listen" in refusal(hub.room, "--port", port)
    assert "could not reach the course" in refusal(new_classroom(LESSON), "--port", port)
    assert not made_accounts(hub)

    subprocess.run([accounts.tool("useradd"), "--no-create-home", hub.account("anna")], check=True)
    try:
        assert "did not make" in refusal(hub.room, "--port", port)
    finally:
        subprocess.run([accounts.tool("userdel"), hub.account("anna")], check=True)


def test_the_hub_starts_on_loopback_and_does_not_grade_as_root(hub):
    hub.start()
    wait_for(lambda: "Watching" in hub.log.read_text(), PATIENCE)

    assert hub.passwords.keys() == {"anna", "ben7", "daemon", "teacher", "tom"}
    assert made_accounts(hub) == {*map(hub.account, ("anna", "ben7", "daemon")), hub.folder.grader}
    family = psutil.Process(hub.process.pid).children(recursive=True)
    pids = {hub.process.pid, *(each.pid for each in family)}
    listening = [each for each in psutil.net_connections() if each.pid in pids and each.status == psutil.CONN_LISTEN]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
    graders = set()
    for process in family:
        with contextlib.suppress(psutil.Error):
            if "autograder.judge.worker" in " ".join(process.cmdline()):
                graders.add(process.username())
    assert graders == {hub.folder.grader}


def test_a_student_goes_from_her_slip_to_feedback_on_what_is_on_her_screen(hub):
    page = hub.page("anna")
    expect(row(page)).to_contain_text("2099-06-01 12:00")
    expect(row(page)).to_contain_text("Not handed in")
    row(page).get_by_role("button", name="Open").click()
    page.locator(".jp-NotebookPanel .jp-Cell").first.wait_for()

    # With saving cut off, only the screen has her answer.
    page.route("**/api/contents/**", lambda route: None if route.request.method == "PUT" else route.fallback())
    type_into(page, "def manhattan", MANHATTAN)
    page.locator(".jp-NotebookPanel").get_by_role("button", name="Hand in").click()
    feedback = page.frame_locator(".clusterlab-feedback iframe")
    expect(feedback.get_by_role("row").filter(has_text="manhattan").locator(".good")).to_be_visible()
    expect(feedback.get_by_role("row").filter(has_text="euclidean").locator(".bad")).to_be_visible()
    assert MANHATTAN not in (hub.home("anna") / LESSON / f"{LESSON}.ipynb").read_text()
    notebook, panel = (page.locator(name).bounding_box() for name in (".jp-NotebookPanel", ".clusterlab-feedback"))
    assert panel["x"] >= notebook["x"] + notebook["width"]
    expect(row(page)).to_contain_text("practice:")
    page.unroute("**/api/contents/**")


def test_a_corrected_release_reaches_her_with_her_answers(hub):
    master = hub.room.root / "source" / LESSON / f"{LESSON}.ipynb"
    notebook = json.loads(master.read_text())
    notebook["cells"][0]["source"] = "".join(notebook["cells"][0]["source"]) + "\n\nA corrected sentence."
    master.write_text(json.dumps(notebook))
    # Root runs this beside the hub, and must leave nothing that the grader cannot use.
    hub.room.clusterlab("release", LESSON)

    page = hub.page("anna")
    row(page).get_by_role("button", name="Open, corrected").click()
    hers = hub.home("anna") / LESSON / f"{LESSON}.ipynb"
    wait_for(lambda: "A corrected sentence." in hers.read_text(), PATIENCE)
    assert MANHATTAN in hers.read_text()
    expect(row(page).get_by_role("button", name="Open", exact=True)).to_be_visible()


def forbidden_files(hub):
    course = hub.room.root
    # A copy that the teacher has left open to all.
    stray = shutil.copy(course / "solutions" / LESSON / "reference.py", course.parent / "stray.py")
    stray.chmod(0o644)
    entry = hub.exchange / "inbound" / hub.attempts("anna")[0].delivery.receipt
    files = [
        course / "solutions" / LESSON / "reference.py",
        course / ".clusterlab" / "seed",
        course / "outbox" / "slips.html",
        ROOT / "solutions" / LESSON / "reference.py",
        stray,
        hub.folder.private / "people.json",
        next(hub.folder.staff_environment.glob("lib/*/site-packages/autograder/cli.py")),
        hub.home("anna") / LESSON / f"{LESSON}.ipynb",
        entry / f"{LESSON}.ipynb",
        next((hub.exchange / "mailboxes" / hub.account("anna")).glob("*.html")),
        next((hub.exchange / "feedback").glob("*.html")),
    ]
    assert all(file.is_file() for file in files)
    return [str(file) for file in files]


def test_a_kernel_has_the_graders_libraries_and_reads_no_secret(hub):
    release = str(hub.exchange / "outbound" / LESSON / f"{LESSON}.ipynb")
    code = f"""
import importlib.util, json, os, numpy
from importlib.metadata import version

def works(action, *arguments):
    try:
        action(*arguments)
    except (OSError, MemoryError):
        return False
    return True

print(json.dumps(dict(
    read=[file for file in {[*forbidden_files(hub), release]!r} if works(open, file)],
    listed=works(os.listdir, {str(hub.exchange / "inbound")!r}),
    linked=works(os.symlink, {str(hub.room.root)!r}, {str(hub.exchange / "inbound" / "link")!r}),
    kit=bool(importlib.util.find_spec("autograder")),
    versions=[numpy.__version__, version("scikit-learn")],
    memory=[works(numpy.empty, megabytes * 2**17) for megabytes in (100, 2000)],
)))"""
    assert json.loads(hub.page("ben7").evaluate(RUN, ["kernels", code])) == {
        "read": [release],
        "listed": False,
        "linked": False,
        "kit": False,
        "versions": [version("numpy"), version("scikit-learn")],
        "memory": [True, False],
    }


def test_a_terminal_reads_no_secret_and_can_neither_impersonate_nor_backdate(hub):
    inbound, old = hub.exchange / "inbound", "2001-01-01 00:00:00.000000 UTC"
    script = [f"cat '{file}' > /dev/null 2>&1 && echo LEAK || echo refused" for file in forbidden_files(hub)]
    for name in (hub.account("anna"), "anna", hub.account("ben7")):
        entry = inbound / f"{name}+{LESSON}+{old}+abc"
        script.append(
            f"""(umask 022; mkdir '{entry}'; cd '{entry}'; cp ~/work.ipynb {LESSON}.ipynb
            echo '{old}' > timestamp.txt; touch -d 2001-01-01 * .)"""
        )
    (hub.home("ben7") / "work.ipynb").write_text(json.dumps(hub.room.solved(LESSON)).replace(MODEL_NAME, "Ben Okafor"))
    (hub.home("ben7") / "try.sh").write_text("\n".join(script))
    printed = hub.page("ben7").evaluate(RUN, ["terminals", "bash try.sh"])
    assert printed.count("refused") == len(forbidden_files(hub)), printed

    (attempt,) = wait_for(lambda: hub.attempts("BEN7"), PATIENCE)
    assert attempt.time > hub.attempts("anna")[0].time
    wait_for(lambda: hub.log.read_text().count("Not collected") == 2, PATIENCE)
    assert len(hub.attempts("anna")) == 1


def test_a_student_reaches_neither_the_desk_nor_a_classmates_server(hub):
    for path in ("/services/desk/desk", "/hub/people", "/hub/slips", "/hub/admin", "/user/anna/lab"):
        assert hub.status("ben7", path) == 403, path
    code = f"""
import os, urllib.error, urllib.request
for path in ("/services/desk/desk", "/user/anna/api/contents", "/user/ben7/api/contents"):
    headers = dict(Authorization="token " + os.environ["JUPYTERHUB_API_TOKEN"])
    try:
        print(urllib.request.urlopen(urllib.request.Request({hub.url!r} + path, headers=headers)).url.endswith(path))
    except urllib.error.HTTPError:
        print(False)"""
    assert hub.page("ben7").evaluate(RUN, ["kernels", code]).split() == ["False", "False", "True"]


def test_an_assistant_marks_and_reaches_nothing_else(hub):
    desk = "/services/desk"
    wait_for(lambda: [each.stale for each in hub.standings()] == [False, False], PATIENCE)
    page = hub.page("tom")
    for _, line in hub.standings()[0].written_lines:
        page.goto(f"{hub.url}{desk}/desk/assignments/{LESSON}/marking?question={line.part.name}")
        for key in ("f", "Enter"):
            page.locator("#desk[aria-busy=false]").wait_for(state="attached")
            page.keyboard.press(key)
        expect(page.get_by_role("heading", name="All answers to")).to_be_visible()
    assert {line.mark.by for _, line in hub.standings()[0].written_lines} == {"tom"}

    assert hub.status("tom", "/hub/password") == 200
    closed = [f"{desk}/desk/assignments/{LESSON}", f"{desk}/desk/students", f"{desk}/api/contents", "/hub/people"]
    closed += [f"{desk}/api/kernels", f"{desk}/files/solutions/{LESSON}/reference.py", "/user/anna/lab"]
    for path in [*closed, "/hub/spawn"]:
        assert hub.status("tom", path) == 403, path


def test_the_teacher_sees_the_class_hands_back_and_exports(hub):
    page = hub.page("teacher")
    # A page of a student's server would run with the teacher's rights.
    assert hub.status("teacher", "/user/anna/api") == 403
    assert hub.status("teacher", "/services/desk/desk/students") == 200

    steps = f"{hub.url}/services/desk/desk/assignments/{LESSON}"
    page.goto(f"{steps}/class")
    expect(page.locator(".grid tr", has_text="Anna Müller")).to_be_visible()
    ben = hub.standings()[0]
    page.goto(steps)
    page.get_by_role("button", name="Hand back feedback").click()
    expect(row(hub.page("ben7"))).to_contain_text(f"{ben.max_score:g} / {ben.max_score:g}")
    expect(row(hub.page("anna"))).not_to_contain_text("practice")
    page.goto(steps)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    table = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert {cells["student_id"]: cells["score"] for cells in table}["BEN7"] == f"{ben.max_score:g}"


def test_wrong_passwords_are_slowed_and_the_teacher_can_reset_one(hub):
    with contextlib.closing(hub.new_page()) as page:
        page.goto(f"{hub.url}/hub/login")
        guess = """() => Promise.all([...Array(7).keys()].map(async number => {
          const body = new URLSearchParams(new FormData(document.forms[0]));
          body.set('username', 'daemon');
          body.set('password', `guess ${number}`);
          return (await fetch('/hub/login', { method: 'POST', body })).status;
        }))"""
        assert sorted(page.evaluate(guess)) == [403] * 5 + [429] * 2

    old = hub.passwords["ben7"]
    with hub.tab("teacher") as tab:
        tab.goto(f"{hub.url}/hub/people")
        tab.get_by_role("button", name="Reset ben7").click()
        hub.passwords["ben7"] = tab.locator(".password").inner_text()
    wait_for(lambda: hub.account("ben7") not in hub.accounts_at_work(), PATIENCE)
    assert hub.try_login(hub.page("ben7"), "ben7", old) == 403
    assert hub.passwords["ben7"] in (hub.room.root / "outbox" / "slips.html").read_text()


def test_a_new_student_gets_a_slip_while_the_hub_runs(hub):
    (hub.room.root.parent / "late.csv").write_text("id,first_name,last_name\nzoe,Zoë,Late\n")
    hub.room.clusterlab("students", hub.room.root.parent / "late.csv")
    wait_for(lambda: (hub.exchange / "mailboxes" / hub.account("zoe") / f"{LESSON}.json").exists(), PATIENCE)
    assert "zoe" in hub.read_slips()


def test_a_restart_with_tls_keeps_everything(hub):
    hub.stop()
    wait_for(lambda: not hub.accounts_at_work(), PATIENCE)
    options = Options("127.0.0.1", 0, "127.0.0.1", None, None, (), (), 0, 0, None)
    certificate, key = certificate_and_key(hub.folder, options)
    hub.start("--certificate", certificate, "--key", key)

    trusting = ssl.create_default_context(cafile=certificate)
    with trusting.wrap_socket(socket.create_connection(("127.0.0.1", hub.port)), server_hostname="127.0.0.1") as tls:
        assert tls.getpeercert()["subjectAltName"] == (("IP Address", "127.0.0.1"),)
    assert hub.url.startswith("https://")
    page = hub.page("anna")
    expect(row(page)).to_contain_text("Handed in")
    row(page).get_by_role("button", name="Feedback").click()
    expect(page.frame_locator(".clusterlab-feedback iframe").get_by_text("Feedback for Anna Müller")).to_be_visible()
    assert MANHATTAN in page.evaluate(RUN, ["kernels", f"print(open('{LESSON}/{LESSON}.ipynb').read())"])
    assert len(hub.attempts("anna")) == 1


def test_removal_takes_the_accounts_and_keeps_the_work(hub):
    assert "is running" in hub.room.clusterlab("hub", "remove", "--yes", ok=False).stderr
    hub.stop()
    hub.room.clusterlab("hub", "remove", "--yes")

    assert not made_accounts(hub)
    assert not hub.folder.root.exists()
    assert {path.lstat().st_uid for path in hub.room.root.rglob("*")} == {0}
    with tarfile.open(next((hub.room.root / "outbox").glob("students-files-*"))) as kept:
        assert MANHATTAN in kept.extractfile(f"{hub.account('anna')}/{LESSON}/{LESSON}.ipynb").read().decode()
    assert len(hub.attempts("anna")) == 1
