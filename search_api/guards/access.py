"""Telling operators from visitors: by the token itself, or by a session cookie that was signed with it."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass

from itsdangerous import BadSignature, TimestampSigner
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, cookie_parser

from search_api.guards.rates import Rates

SESSION_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Caller:
    client: str = ""
    operator: bool = False
    csrf: str | None = None  # what a browser with a session must send with every change


def caller_of(request: HTTPConnection) -> Caller:
    caller: Caller = request.scope["caller"]
    return caller


def unauthorized(detail: str) -> HTTPException:
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


class Access:
    """Keeps no sessions, so every server with the same token honours the same cookies."""

    def __init__(self, token: str, rates: Rates) -> None:
        self._digest = _digest(token)
        self._rates = rates
        self._signer = TimestampSigner(token, "scenthound session", key_derivation="hmac", digest_method=hashlib.sha256)
        # Browsers share cookies among the ports of a host, so each collection names its own.
        self.cookie = f"scenthound-{self._signer.derive_key().hex()[:4]}"

    def identify(self, client: str, authorization: str, cookies: str) -> Caller:
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() == "bearer":
            self.check_token(client, token)
            return Caller(client, operator=True)
        if self.cookie in cookies:
            try:
                csrf = self._signer.unsign(cookie_parser(cookies).get(self.cookie, ""), SESSION_SECONDS)
            except BadSignature:
                return Caller(client)
            return Caller(client, operator=True, csrf=csrf.decode())
        return Caller(client)

    def check_token(self, client: str, token: str) -> None:
        digest = _digest(token.strip())
        right = hmac.compare_digest(digest, self._digest)
        self._rates.count_guess(client, None if right else digest)
        if not right:
            raise unauthorized("That is not the operator's token")

    def new_session(self) -> str:
        return self._signer.sign(secrets.token_urlsafe(24)).decode()


def _digest(token: str) -> bytes:
    """Of one length, so that comparing two tells nothing of the token's."""
    return hashlib.sha256(token.encode(errors="replace")).digest()
