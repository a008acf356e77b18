// A JupyterLab extension for students: the list of assignments, the Hand in button, and the feedback beside it.
// It speaks the protocol of prebuilt extensions (module federation) itself, so it needs no build.
(() => {
  'use strict';

  const REFRESH_MILLISECONDS = 4000;
  const STYLE = `
    .clusterlab-list { overflow: auto; padding: 1.5em 2em; font-size: 15px; background: var(--jp-layout-color1);
      color: var(--jp-ui-font-color1); }
    .clusterlab-list h1 { margin: 0 0 .6em; font-size: 1.5em; }
    .clusterlab-list table { width: 100%; max-width: 64em; margin-bottom: 1.5em; border-collapse: collapse; }
    .clusterlab-list :is(th, td) { padding: .6em .8em .6em 0; border-bottom: 1px solid var(--jp-border-color2);
      text-align: left; }
    .clusterlab-list a { margin-right: 1.5em; color: var(--jp-content-link-color); text-decoration: underline; }
    .clusterlab-list .clusterlab-button { margin: .15em .4em .15em 0; padding: .4em .9em; }
    .clusterlab-button { padding: 0 .9em; min-height: 24px; border: 0; border-radius: 3px; background: #005a8e;
      color: #fff; font: inherit; white-space: nowrap; cursor: pointer; }
    .clusterlab-button:disabled { background: #576273; cursor: wait; }
    .clusterlab-feedback iframe { width: 100%; height: 100%; border: 0; background: #fff; }
    body.lm-mod-override-cursor .clusterlab-feedback iframe { pointer-events: none; }`;

  function element(tag, properties = {}, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  }

  class Classroom {
    constructor(app, documents, libraries) {
      Object.assign(this, { app, documents }, libraries);
      this.assignments = [];
      this.buttons = new Map();
      this.busy = new Set();
      this.panels = new Map();
      this.list = null;
    }

    address(...parts) {
      return `${this.app.serviceManager.serverSettings.baseUrl}clusterlab/${parts.map(encodeURIComponent).join('/')}`;
    }

    async ask(url, body) {
      const options = body ? { method: 'POST', body: JSON.stringify(body) } : {};
      const response = await this.ServerConnection.makeRequest(url, options, this.app.serviceManager.serverSettings);
      const reply = await response.json().catch(() => ({}));
      if (!response.ok) {
        throw new Error(reply.message || 'Your server did not answer. Load the page again, and try once more.');
      }
      return reply;
    }

    button(label, action) {
      const onclick = () => action().catch(error => this.Notification.error(error.message, { autoClose: 15000 }));
      return element('button', { className: 'clusterlab-button', onclick }, label);
    }

    async refresh() {
      // This is no sign that she is working, so it must not keep an idle server alive.
      const { assignments } = await this.ask(`${this.address('assignments')}?no_track_activity=1`);
      const before = this.assignments;
      this.assignments = assignments;
      if (JSON.stringify(before) === JSON.stringify(assignments)) {
        return;
      }
      for (const news of assignments) {
        if (news.outdated && !before.find(each => each.assignment === news.assignment)?.outdated) {
          this.offerCorrection(news.assignment);
        }
      }
      this.draw();
    }

    offerCorrection(assignment) {
      this.Notification.info(`Your teacher has corrected ${assignment}. Your answers will be kept.`, {
        autoClose: false,
        actions: [{ label: 'Get it', callback: () => this.button('', () => this.open(assignment)).click() }]
      });
    }

    draw() {
      for (const [button, context] of this.buttons) {
        const assignment = this.assignmentOf(context.path);
        button.hidden = !assignment;
        button.disabled = this.busy.has(assignment);
        button.textContent = button.disabled ? 'Grading…' : 'Hand in';
      }
      if (!this.list || this.list.isDisposed) {
        return;
      }
      const titles = ['Assignment', 'Due', 'Your work', 'Mark', 'Actions'].map(title => element('th', {}, title));
      const table = element('table', {}, element('tr', {}, ...titles), ...this.assignments.map(news => this.row(news)));
      this.list.node.replaceChildren(
        element('h1', {}, 'Your assignments'),
        this.assignments.length ? table : element('p', {}, 'Your teacher has not released an assignment yet.'),
        element('a', { href: '/hub/password' }, 'Change your password'),
        element('a', { href: '/hub/logout' }, 'Log out')
      );
    }

    row(news) {
      const actions = [this.button(news.outdated ? 'Open, corrected' : 'Open', () => this.open(news.assignment))];
      if (news.fetched && !this.busy.has(news.assignment)) {
        actions.push(this.button('Hand in', () => this.handIn(news.assignment)));
      }
      if (news.pages.length) {
        actions.push(this.button('Feedback', async () => this.showFeedback(news)));
      }
      const cells = [news.assignment, news.due, news.state, news.mark].map(text => element('td', {}, text));
      return element('tr', {}, ...cells, element('td', {}, ...actions));
    }

    showList() {
      if (!this.list || this.list.isDisposed) {
        this.list = new this.Widget();
        this.list.id = 'clusterlab-assignments';
        this.list.title.label = 'Assignments';
        this.list.addClass('clusterlab-list');
        this.app.shell.add(this.list, 'main');
        this.draw();
      }
      this.app.shell.activateById(this.list.id);
    }

    assignmentOf(path) {
      return this.assignments.find(news => path.startsWith(`${news.assignment}/`))?.assignment;
    }

    // Her notebooks and text files that are open in tabs.
    openDocuments(assignment) {
      const contexts = [...this.app.shell.widgets('main')].map(widget => this.documents.contextForWidget(widget));
      return [...new Set(contexts)].filter(
        context =>
          context?.isReady &&
          context.path.startsWith(`${assignment}/`) &&
          (context.contentsModel.type === 'notebook' || context.model.dirty)
      );
    }

    async open(assignment) {
      const open = this.openDocuments(assignment);
      await Promise.all(open.filter(context => context.model.dirty).map(context => context.save()));
      const outdated = this.assignments.find(news => news.assignment === assignment).outdated;
      const { news, notebooks } = await this.ask(this.address('fetch', assignment), {});
      if (outdated || news.length) {
        await Promise.all(open.map(context => context.revert()));
      }
      news.forEach(sentence => this.Notification.info(sentence, { autoClose: 15000 }));
      notebooks.reverse().forEach(path => this.documents.openOrReveal(path));
      await this.refresh();
    }

    async handIn(assignment) {
      const open = this.openDocuments(assignment);
      const files = open.map(context => [context.path.slice(assignment.length + 1), context.model.toString()]);
      this.busy.add(assignment);
      this.draw();
      try {
        const { entry } = await this.ask(this.address('hand-in', assignment), { files: Object.fromEntries(files) });
        this.Notification.success(`${assignment} is handed in.`, { autoClose: 3000 });
        // JupyterLab itself reports a save that fails.
        open.forEach(context => context.save().catch(() => {}));
        let reply;
        do {
          reply = await this.ask(`${this.address('answer', assignment)}?entry=${encodeURIComponent(entry)}`);
          // However long the answer takes, she can hand in again.
          this.busy.delete(assignment);
          this.draw();
        } while (!reply.answered);
        if (reply.news.fresh) {
          this.showFeedback(reply.news);
        } else {
          this.Notification.info(reply.news.state, { autoClose: 15000 });
        }
        await this.refresh();
      } finally {
        this.busy.delete(assignment);
        this.draw();
      }
    }

    showFeedback(news) {
      let options = { mode: 'split-right' };
      for (const notebook of news.pages) {
        const source = this.address('feedback', news.assignment, notebook);
        let panel = this.panels.get(source);
        if (!panel || panel.isDisposed) {
          const neighbour = [...this.panels.values()].find(each => each.isAttached);
          panel = new this.Widget();
          panel.id = `clusterlab-feedback-${this.panels.size}-${Date.now()}`;
          Object.assign(panel.title, { label: `Feedback: ${notebook}`, closable: true });
          panel.addClass('clusterlab-feedback');
          this.panels.set(source, panel);
          options = neighbour ? { mode: 'tab-after', ref: neighbour.id } : options;
        }
        panel.node.replaceChildren(element('iframe', { src: source, title: panel.title.label }));
        if (!panel.isAttached) {
          this.app.shell.add(panel, 'main', { ...options, activate: false });
        }
        this.app.shell.activateById(panel.id);
      }
    }

    addButton(notebook, context) {
      const button = this.button('Hand in', () => this.handIn(this.assignmentOf(context.path)));
      notebook.toolbar.insertItem(0, 'clusterlab-hand-in', new this.Widget({ node: element('div', {}, button) }));
      this.buttons.set(button, context);
      this.draw();
      return { isDisposed: false, dispose: () => this.buttons.delete(button) };
    }

    async start() {
      document.head.append(element('style', {}, STYLE));
      this.app.docRegistry.addWidgetExtension('Notebook', { createNew: this.addButton.bind(this) });
      await Promise.all([this.app.restored, this.refresh()]);
      this.showList();
      this.app.shell.collapseLeft();
      setInterval(() => document.hidden || this.refresh().catch(() => {}), REFRESH_MILLISECONDS);
    }
  }

  let sharedLibraries;

  async function shared(name) {
    const versions = Object.values(sharedLibraries[name]);
    return (await (versions.find(each => each.loaded) ?? versions[0]).get())();
  }

  async function get() {
    const names = ['@lumino/widgets', '@jupyterlab/apputils', '@jupyterlab/services', '@jupyterlab/docmanager'];
    const [{ Widget }, { Notification }, { ServerConnection }, { IDocumentManager }] = await Promise.all(
      names.map(shared)
    );
    const plugin = {
      id: 'clusterlab-student:classroom',
      autoStart: true,
      requires: [IDocumentManager],
      activate: (app, documents) => void new Classroom(app, documents, { Widget, Notification, ServerConnection }).start()
    };
    return () => ({ __esModule: true, default: plugin });
  }

  window._JUPYTERLAB = window._JUPYTERLAB || {};
  window._JUPYTERLAB['clusterlab-student'] = { init: scope => void (sharedLibraries = scope), get };
})();
