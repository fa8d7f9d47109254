"""RS256 by hand, so that the test platform shares no code with the product."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import cache

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa


@cache
def private_key(_name):
    return rsa.generate_private_key(65537, 2048)


def pem(name):
    plain = (serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private_key(name).private_bytes(serialization.Encoding.PEM, *plain).decode()


def encoded(data):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def decoded(text):
    return urlsafe_b64decode(text + "==")


def public_jwk(name):
    modulus = private_key(name).public_key().public_numbers().n.to_bytes(256)
    return {"kty": "RSA", "use": "sig", "kid": name, "n": encoded(modulus), "e": "AQAB"}


def sign(header, claims, key_name, digest=hashes.SHA256):
    text = f"{encoded(header)}.{encoded(claims)}"
    signature = private_key(key_name).sign(text.encode(), padding.PKCS1v15(), digest())
    return f"{text}.{encoded(signature)}"


def verified(token, key_set):
    text, _, signature = token.rpartition(".")
    header, claims = (json.loads(decoded(part)) for part in text.split("."))
    (key,) = (key for key in key_set["keys"] if key["kid"] == header["kid"])
    assert header["alg"] == key["alg"] == "RS256"
    numbers = rsa.RSAPublicNumbers(*(int.from_bytes(decoded(key[name])) for name in "en"))
    numbers.public_key().verify(
        decoded(signature), text.encode(), padding.PKCS1v15(), hashes.SHA256()
    )
    return claims
