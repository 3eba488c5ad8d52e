"""A kubeconfig's `oidc` auth provider: an ID token, renewed with a refresh token that kubectl shares.

The `kubernetes` package's own renewal does not verify the issuer's certificate unless the kubeconfig names a CA.
"""

import base64
import json
import ssl
import time
import urllib.request
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote_plus, urlencode, urlsplit

import yaml

from function.tools.cluster.kubeconfig import Settings, provider_settings
from function.tools.report.problems import Problem, UnusableError
from function.values.hints import quote

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ISSUER_SECONDS = 10
_EARLY_SECONDS = 10
_LONGEST_ANSWER = 1 << 20


class _RenewalError(Exception):
    """Says why, in our own words: the issuer's could quote a token."""


class OidcUser:
    def __init__(self, path: Path, name: str, settings: Settings) -> None:
        self._path, self._name, self._token = path, name, settings.get("id-token")

    def token(self) -> str:
        if not _is_current(self._token):
            try:
                self._token = self._renewed()
            except _RenewalError as error:
                raise self._unusable(str(error)) from None
            except OSError as error:
                raise self._unusable(f"the new tokens cannot be saved to {self._path}: {error.strerror}.") from None
            except (LookupError, TypeError, ValueError, yaml.YAMLError):
                raise self._unusable(f"{self._path} no longer has its settings. Log in again.") from None
        return str(self._token)

    def _renewed(self) -> str:
        with provider_settings(self._path, self._name) as stored:
            # kubectl may have renewed it by now, and so used up the refresh token that we first read.
            if not _is_current(stored.settings.get("id-token")):
                # A refresh token may work only once, so it is not spent unless the next can be saved.
                stored.save({})
                answer = _refresh(stored.settings)
                tokens = {f"{kind}-token": answer.get(f"{kind}_token") for kind in ("id", "refresh")}
                tokens = {key: token for key, token in tokens.items() if token and isinstance(token, str)}
                stored.save(tokens)
                if "id-token" not in tokens:
                    raise _RenewalError("the issuer gave no ID token. Log in again, with the scope openid.")
            return str(stored.settings["id-token"])

    def _unusable(self, reason: str) -> UnusableError:
        return UnusableError(Problem(None, f"cannot renew the OIDC login of the user {quote(self._name)}: {reason}"))


def _is_current(token: object) -> bool:
    try:
        _, claims, _ = str(token).split(".")
        expiry = json.loads(base64.urlsafe_b64decode(f"{claims}==")).get("exp")
        return expiry is None or time.time() + _EARLY_SECONDS < float(expiry)
    except (ValueError, TypeError, AttributeError):
        return False


def _refresh(settings: Settings) -> dict[str, Any]:
    for key in ("refresh-token", "idp-issuer-url", "client-id"):
        if not settings.get(key):
            raise _RenewalError(f"it has expired, and the kubeconfig has no {key}. Log in again.")
    issuer = str(settings["idp-issuer-url"]).rstrip("/")
    try:
        opener = _opener(issuer, settings)
        endpoint = _ask(opener, f"{issuer}/.well-known/openid-configuration")["token_endpoint"]
        return _exchange(opener, str(endpoint), settings)
    except HTTPError as error:
        raise _RenewalError(f"the issuer answered HTTP {error.code}. Log in again.") from None
    except (OSError, HTTPException) as error:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, ssl.SSLCertVerificationError):
            advice = "Name its CA in idp-certificate-authority."
            reason = f"the issuer's certificate is not trusted: {cause.verify_message.rstrip('.')}. {advice}"
            raise _RenewalError(reason) from None
        if isinstance(cause, str):
            raise _RenewalError("the issuer and its token endpoint must be at https:// addresses.") from None
        raise _RenewalError(f"cannot reach the issuer: {getattr(cause, 'strerror', '') or 'no answer'}.") from None
    except (ValueError, KeyError):
        raise _RenewalError("idp-issuer-url does not answer as an OIDC issuer does.") from None


def _opener(issuer: str, settings: Settings) -> urllib.request.OpenerDirector:
    """Nothing that an https issuer says can lead it to plain HTTP."""
    try:
        data = base64.b64decode(settings.get("idp-certificate-authority-data") or "").decode()
        file = None if data else settings.get("idp-certificate-authority") or None
        trust = ssl.create_default_context(cafile=file, cadata=data or None)
    except (OSError, ValueError, TypeError):
        raise _RenewalError("idp-certificate-authority, or its -data, cannot be read as PEM certificates.") from None
    address = urlsplit(issuer)
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler({} if address.hostname in LOOPBACK else None),
        urllib.request.HTTPSHandler(context=trust),
        *([urllib.request.HTTPHandler()] if address.scheme == "http" else []),
        urllib.request.UnknownHandler(),
        urllib.request.HTTPRedirectHandler(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.HTTPErrorProcessor(),
    ):
        opener.add_handler(handler)
    return opener


def _exchange(opener: urllib.request.OpenerDirector, endpoint: str, settings: Settings) -> dict[str, Any]:
    """Issuers take a client's secret either in a header or in the form, so it tries both, as kubectl does."""
    form = {"grant_type": "refresh_token", "refresh_token": settings["refresh-token"]}
    client, secret = str(settings["client-id"]), str(settings.get("client-secret") or "")
    with suppress(HTTPError):
        return _ask(opener, endpoint, form, f"{quote_plus(client)}:{quote_plus(secret)}")
    return _ask(opener, endpoint, form | {"client_id": client} | ({"client_secret": secret} if secret else {}))


def _ask(
    opener: urllib.request.OpenerDirector, url: str, form: Settings | None = None, basic: str = ""
) -> dict[str, Any]:
    request = urllib.request.Request(url, urlencode(form).encode() if form else None, {"User-Agent": "patchwork"})
    if basic:
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(basic.encode()).decode()}")
    with opener.open(request, timeout=_ISSUER_SECONDS) as response:
        answer = json.loads(response.read(_LONGEST_ANSWER))
    return answer if isinstance(answer, dict) else {}
