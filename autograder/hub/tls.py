"""The certificate with which the hub is reached from other machines."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from autograder.hub.folder import HubFolder, Options
from autograder.model.errors import UserError
from autograder.model.files import write_atomically

# Apple's devices refuse a certificate that lasts longer than 825 days.
LIFETIME = timedelta(days=800)
RENEW_BEFORE = timedelta(days=200)


def server_context(certificate: Path, key: Path) -> ssl.SSLContext:
    """Raises UserError if the two files are not a pair."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise UserError(
            f"{certificate} and {key} are not a certificate and its key, in PEM and without a passphrase: {error}"
        ) from None
    return context


def certificate_and_key(folder: HubFolder, options: Options) -> tuple[Path, Path]:
    """The school's pair, or else one that the hub has signed itself. That one stays while it fits."""
    if options.certificate and options.key:
        return options.certificate, options.key
    certificate, key = folder.root / "certificate.pem", folder.private / "key.pem"
    if not (certificate.exists() and key.exists() and _fits(certificate, options.host)):
        _make(certificate, key, options.host)
    return certificate, key


def fingerprint(certificate: Path) -> str:
    """As a browser shows it."""
    return x509.load_pem_x509_certificate(certificate.read_bytes()).fingerprint(hashes.SHA256()).hex(":").upper()


def _subject(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _fits(file: Path, host: str) -> bool:
    certificate = x509.load_pem_x509_certificate(file.read_bytes())
    names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return _subject(host) in names and certificate.not_valid_after_utc > datetime.now(UTC) + RENEW_BEFORE


def _make(certificate_file: Path, key_file: Path, host: str) -> None:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "clusterlab hub")])
    yesterday = datetime.now(UTC) - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(yesterday)
        .not_valid_after(yesterday + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([_subject(host)]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    certificate_file.unlink(missing_ok=True)
    write_atomically(key_file, key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    write_atomically(certificate_file, certificate.public_bytes(pem))
