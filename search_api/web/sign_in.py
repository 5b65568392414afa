"""Trading the token for a session cookie, and giving that up."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from starlette.exceptions import HTTPException

from search_api.guards.access import SESSION_SECONDS, caller_of
from search_api.guards.operator_route import operator_router
from search_api.service import service_of
from search_api.web.rendering import redirect, redirect_back, render

router = APIRouter()
_signed_in = operator_router()


@router.get("/sign-in")
async def sign_in_page(request: Request, next: str = "") -> Response:
    return render(request, "sign_in.html", next=next, error=None)


@router.post("/sign-in")
async def sign_in(request: Request, token: Annotated[str, Form()] = "", next: Annotated[str, Form()] = "") -> Response:
    # Or any site could lock the operator out by having their browser guess.
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise HTTPException(403, "Sign in from this site's own form")
    access = service_of(request).access
    try:
        access.check_token(caller_of(request).client, token)
    except HTTPException as refusal:
        response = render(request, "sign_in.html", refusal.status_code, next=next, error=refusal.detail)
        response.headers.update(refusal.headers or {})
        return response
    response = redirect_back(request, next, "/console")
    response.set_cookie(access.cookie, access.new_session(), SESSION_SECONDS, **_cookie_terms(request))
    response.headers["Cache-Control"] = "no-store"
    return response


@_signed_in.post("/console/sign-out")
async def sign_out(request: Request) -> Response:
    response = redirect(request, "/")
    response.delete_cookie(service_of(request).access.cookie, **_cookie_terms(request))
    return response


def _cookie_terms(request: Request) -> dict[str, Any]:
    settings = service_of(request).collection.settings
    secure = request.url.scheme == "https" or (settings.public_url or "").startswith("https:")
    return {"path": settings.path_prefix or "/", "secure": secure, "httponly": True, "samesite": "lax"}


router.include_router(_signed_in)
