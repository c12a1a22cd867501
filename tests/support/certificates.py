"""Certificates from an authority of the test's own."""

import datetime as dt
import ipaddress

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def write_certificates(folder, names=("localhost", "127.0.0.1")):
    """Writes ca.crt, and tls.crt with tls.key, which are good for a server and for a client."""
    folder.mkdir(parents=True, exist_ok=True)
    authority = _certify(folder, "ca", names)
    _certify(folder, "tls", names, authority)
    return folder


def _certify(folder, stem, names, authority=None):
    key, now = ec.generate_private_key(ec.SECP256R1()), dt.datetime.now(dt.UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, stem)])
    issuer, issuers_key = authority or (subject, key)
    day = dt.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(
            issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        .add_extension(x509.BasicConstraints(ca=not authority, path_length=None), critical=True)
        .add_extension(x509.SubjectAlternativeName(map(_as_name, names)), critical=False)
        .sign(issuers_key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (folder / f"{stem}.crt").write_bytes(certificate.public_bytes(pem))
    if authority:
        (folder / f"{stem}.key").write_bytes(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
    return subject, key


def _as_name(name):
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name)
