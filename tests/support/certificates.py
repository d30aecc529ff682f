"""Certificates as an authority issues them."""

import datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def certify(path, subject, issuer=None, days_left=90):
    """Write a certificate and its key. Without an issuer it is an authority's."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, subject)])
    issuer_name, issuer_key = issuer or (name, key)
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(
        issuer_name,
        name,
        key.public_key(),
        x509.random_serial_number(),
        now - 90 * day,
        now + days_left * day,
    )
    for extension, critical in [
        (x509.BasicConstraints(ca=not issuer, path_length=None), True),
        (x509.KeyUsage(True, False, False, False, False, not issuer, False, False, False), True),
        (x509.SubjectAlternativeName([x509.DNSName(subject)]), False),
        (x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False),
        (x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False),
    ]:
        builder = builder.add_extension(extension, critical)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(builder.sign(issuer_key, hashes.SHA256()).public_bytes(pem) + secret)
    return name, key
