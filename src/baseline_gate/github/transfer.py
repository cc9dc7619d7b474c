"""Moves artifacts with httpx: up through the results service, down through REST's signed redirect."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import httpx

from baseline_gate.github.api import USER_AGENT
from baseline_gate.github.archive import MEGABYTE, ArtifactType
from baseline_gate.github.faults import ApiError, RetryPolicy
from baseline_gate.github.values import Artifact
from baseline_gate.model.errors import GateError

SERVICE = "/twirp/github.actions.results.api.v1.ArtifactService"
ZIP = "application/zip"
BLOCK = 8 * MEGABYTE
JOB_ID = "workflow_job_run_backend_id"

Twirp = Callable[[str, dict[str, Any]], dict[str, Any]]


@contextmanager
def _translated(operation: str) -> Iterator[None]:
    """Turns httpx's errors, and an answer that is not JSON, into `ApiError`."""
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError) as error:
        raise ApiError(operation, None, type(error).__name__) from None


def _checked(response: httpx.Response, operation: str, permission: str = "") -> httpx.Response:
    if response.status_code < 400:
        return response
    try:
        body = json.loads(response.read())
        detail = str(body.get("msg") or body.get("message") or "")
    except (ValueError, AttributeError):
        detail = ""
    if "insufficient usage" in detail:
        detail = "the artifact storage quota is spent; delete old artifacts or shorten their retention"
    raise ApiError(operation, response.status_code, detail, response.headers, permission)


def _field(reply: dict[str, Any], name: str) -> Any:
    """A field of a reply, which the service may spell in snake_case or in camelCase."""
    first, *rest = name.split("_")
    return reply.get(name) or reply.get(first + "".join(word.title() for word in rest))


def _backend_ids(token: str) -> dict[str, str]:
    """The results service's own ids of this run and job, which the runtime token carries."""
    try:
        scopes = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))["scp"].split()
        _, run, job = next(scope for scope in scopes if scope.startswith("Actions.Results:")).split(":")
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration):
        raise GateError("Could not upload an artifact: ACTIONS_RUNTIME_TOKEN does not name this job.") from None
    return {"workflow_run_backend_id": run, JOB_ID: job}


class ArtifactClient:
    """Uploads and downloads the artifacts of one repository."""

    def __init__(self, api_url: str, repository: str, token: str, retries: RetryPolicy) -> None:
        self._artifacts_url = f"{api_url.rstrip('/')}/repos/{repository}/actions/artifacts"
        self._token = token
        self._retries = retries

    @cached_property
    def _client(self) -> httpx.Client:
        return httpx.Client(timeout=self._retries.timeout, headers={"User-Agent": USER_AGENT})

    def download(self, kind: ArtifactType, artifact: Artifact) -> bytes:
        """Downloads the zip, and checks it against the digest that GitHub took at the upload."""
        operation = f"download the {kind.label} artifact"
        too_large = GateError(f"The {kind.label} artifact is larger than {kind.limit // MEGABYTE} MB.")
        if artifact.expired:
            raise GateError(f"The {kind.label} artifact has expired.")
        if artifact.size > kind.limit:
            raise too_large

        # A signed URL lasts a minute, so each try asks for a new one. It must not be sent the token.
        @_translated(operation)
        def fetch() -> bytes:
            headers = {"Authorization": f"Bearer {self._token}"}
            redirect = self._client.get(f"{self._artifacts_url}/{artifact.id}/zip", headers=headers)
            signed = _checked(redirect, operation, "actions: read").headers.get("location", "")
            data = bytearray()
            with self._client.stream("GET", signed, follow_redirects=True) as response:
                for chunk in _checked(response, operation).iter_bytes():
                    data += chunk
                    if len(data) > kind.limit:
                        raise too_large
            if artifact.digest and artifact.digest != _digest(data):  # such as a proxy's page in its place
                raise ApiError(operation, None, "it does not match its digest")
            return bytes(data)

        return self._retries.run(fetch)

    def upload(self, results_url: str, runtime_token: str, name: str, data: bytes) -> None:
        """Stores a zip as an artifact of this run, in place of any earlier one of that name."""
        operation = f"upload the artifact {name}"
        ids = _backend_ids(runtime_token)

        def twirp(method: str, fields: dict[str, Any]) -> dict[str, Any]:
            @_translated(operation)
            def post() -> dict[str, Any]:
                url = httpx.URL(results_url).join(f"{SERVICE}/{method}")
                headers = {"Authorization": f"Bearer {runtime_token}"}
                return dict(_checked(self._client.post(url, json=ids | fields, headers=headers), operation).json())

            return self._retries.run(post)

        signed = _field(_create(twirp, name), "signed_upload_url")
        if not signed:
            raise GateError(f"Could not {operation}: GitHub gave no address to send it to.")
        self._send_blocks(operation, signed, data)
        if not twirp("FinalizeArtifact", {"name": name, "size": str(len(data)), "hash": _digest(data)}).get("ok"):
            raise GateError(f"Could not {operation}: GitHub did not accept it.")

    def _send_blocks(self, operation: str, signed_url: str, data: bytes) -> None:
        """Writes a blob to Azure's storage: first each block, and then the list that joins them."""
        listing = ""
        for start in range(0, len(data), BLOCK):
            block_id = base64.b64encode(b"%012d" % start).decode()
            self._put(operation, f"{signed_url}&comp=block&blockid={block_id}", data[start : start + BLOCK], {})
            listing += f"<Latest>{block_id}</Latest>"
        self._put(
            operation,
            f"{signed_url}&comp=blocklist",
            f'<?xml version="1.0" encoding="UTF-8"?><BlockList>{listing}</BlockList>'.encode(),
            {"Content-Type": "application/xml", "x-ms-blob-content-type": ZIP},
        )

    def _put(self, operation: str, url: str, content: bytes, headers: dict[str, str]) -> None:
        headers = {"Content-Type": "application/octet-stream", "x-ms-version": "2025-05-05"} | headers

        @_translated(operation)
        def put() -> None:
            _checked(self._client.put(url, content=content, headers=headers), operation)

        self._retries.run(put)


def _create(twirp: Twirp, name: str) -> dict[str, Any]:
    """Creates an empty artifact. The reply says where its content goes."""
    request = {"name": name, "version": 7, "mime_type": ZIP}
    try:
        return twirp("CreateArtifact", request)
    except ApiError as error:
        if error.status != 409:
            raise
    # An earlier attempt of this run left one of that name.
    for old in twirp("ListArtifacts", {"name_filter": name}).get("artifacts", ()):
        if old.get("name") == name:
            twirp("DeleteArtifact", {"name": name, JOB_ID: _field(old, JOB_ID)})
    return twirp("CreateArtifact", request)


def _digest(data: bytes | bytearray) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"
