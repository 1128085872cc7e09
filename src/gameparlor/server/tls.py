"""The server's certificate, which can be read again while it runs."""

import re
import ssl
from pathlib import Path
from typing import NamedTuple

from gameparlor.errors import ParlorError


class Tls(NamedTuple):
    context: ssl.SSLContext
    certificate: bytes  # in DER

    @classmethod
    def load(cls, certificate: Path, key: Path) -> Tls:
        chain = certificate.read_text(errors="replace")
        key.open().close()  # OpenSSL would not say which file it cannot read
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(certificate, key, password="")
        except ssl.SSLError:
            cause = f"{certificate} and {key} are not a PEM certificate and its key"
            raise ParlorError(cause) from None
        first = re.findall(f"(?s){ssl.PEM_HEADER}.*?{ssl.PEM_FOOTER}", chain)[0]
        return cls(context, ssl.PEM_cert_to_DER_cert(first))
