"""Presets, the workspace's settings and saved jobs, and runs of those jobs."""

import json
import logging
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Annotated, Any
from urllib.parse import SplitResult, urlsplit

from fastapi import APIRouter, Body

from samewise.api import bodies
from samewise.errors import SamewiseError
from samewise.jobs.background import JobQueue, Run
from samewise.jobs.confinement import confined
from samewise.jobs.files import load_job, save_job
from samewise.jobs.model import Job
from samewise.matching.saved_settings import settings_from_json
from samewise.matching.settings import RuleSettings, Settings
from samewise.rules.key_files import keys_json, parse_keys
from samewise.rules.ruleset import parse_rules
from samewise.workspace.documents import Document
from samewise.workspace.folders import Workspace
from samewise.workspace.library import Level, Library

log = logging.getLogger(__name__)
_CALLBACK_SECONDS = 10


def workspace_routes(workspace: Workspace, runner: JobQueue) -> APIRouter:
    routes = APIRouter(tags=["Settings and jobs"])
    library = Library(workspace.folder)

    def settings_reply(name: str, level: Level | None) -> bodies.SettingsReply:
        entry = library.entry(name, level)
        reply = bodies.SettingsReply(name=entry.name, description=entry.description)
        if isinstance(settings := library.load(name, level), RuleSettings):
            return reply | {"rules": settings.ruleset.flat_text, "blockingKeys": keys_json(settings.keys)}
        return reply | {"scenarios": settings.to_json()}

    @routes.get("/presets/{name}")
    def get_preset(name: str) -> bodies.SettingsReply:
        return settings_reply(name, Level.BUILT_IN)

    @routes.get("/settings/{name}")
    def get_settings(name: str) -> bodies.SettingsReply:
        return settings_reply(name, None)

    @routes.put("/settings/{name}")
    def put_settings(name: str, body: bodies.SettingsRequest) -> bodies.SettingsReply:
        document = replace(Document.of(_settings(name, body), name), description=body.description)
        if library.find(name, Level.WORKSPACE):
            document = replace(document, examples=library.read(name, Level.WORKSPACE).examples)
        library.save(document, Level.WORKSPACE)
        return settings_reply(name, Level.WORKSPACE)

    @routes.get("/saved-jobs/{name}")
    def get_saved_job(name: str) -> dict[str, Any]:
        return load_job(workspace, name).to_json()

    @routes.put("/saved-jobs/{name}")
    def put_saved_job(name: str, body: Annotated[dict[str, Any], Body()]) -> dict[str, Any]:
        """In the form of a job file. It may name only files and databases of the workspace."""
        save_job(workspace, name, job := confined(Job.from_json(_whole_characters(body)), workspace))
        return job.to_json()

    @routes.post("/jobs")
    def start_job(body: bodies.JobRequest) -> bodies.RunReply:
        address = _callback_address(body.callbackUri) if body.callbackUri else None
        return _run_reply(runner.start(body.name, (lambda run: _call_back(address, run)) if address else None))

    @routes.get("/jobs")
    def list_jobs() -> list[bodies.RunReply]:
        return list(map(_run_reply, runner.runs()))

    @routes.get("/jobs/{id}")
    def get_job(id: str) -> bodies.RunReply:
        return _run_reply(runner.get(id))

    return routes


def _settings(name: str, body: bodies.SettingsRequest) -> Settings:
    if body.scenarios is not None and body.rules is None and body.blockingKeys is None:
        return settings_from_json(_whole_characters(body.scenarios) | {"name": name})
    if body.scenarios is None and body.rules is not None and body.blockingKeys is not None:
        keys = parse_keys(json.dumps(_whole_characters(body.blockingKeys), indent=1))
        return RuleSettings(name, keys, parse_rules(body.rules))
    raise SamewiseError('Settings need "rules" and "blockingKeys", or else "scenarios".')


def _whole_characters(value: Any) -> Any:
    try:
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        raise SamewiseError("The body holds half a surrogate pair or a number that is not finite.") from None
    return value


def _run_reply(run: Run) -> bodies.RunReply:
    reply: bodies.RunReply = {
        "id": run.id,
        "name": run.job,
        "state": run.state,
        "stage": run.stage,
        "progress": run.share,
        "stageSeconds": run.stage_seconds,
        "started": run.started.isoformat() if run.started else None,
        "ended": run.ended.isoformat() if run.ended else None,
        "records": run.records,
        "clusters": run.clusters,
        "duplicates": run.duplicates,
        "outputs": list(run.outputs),
        "notes": list(run.notes),
        "conflicts": run.conflicts,
    }
    return reply | {"error": run.error} if run.error else reply


def _callback_address(uri: str) -> SplitResult:
    try:
        address = urlsplit(uri)
        if address.scheme in ("http", "https") and address.hostname and address.port != 0 and uri.isascii():
            return address
    except ValueError:
        pass
    raise SamewiseError('"callbackUri" must be an http or https address.')


def _call_back(address: SplitResult, run: Run) -> None:
    """One try, with no proxy and no redirect. The error stays behind, since it may quote the data."""
    connect = HTTPSConnection if address.scheme == "https" else HTTPConnection
    body = json.dumps(_run_reply(replace(run, error="")))
    target = (address.path or "/") + (f"?{address.query}" if address.query else "")
    try:
        with closing(connect(str(address.hostname), address.port, timeout=_CALLBACK_SECONDS)) as connection:
            connection.request("POST", target, body, {"Content-Type": "application/json"})
            log.info("The callback of run %s answered %d", run.id, connection.getresponse().status)
    except (OSError, HTTPException, ValueError) as error:
        log.warning("The callback of run %s failed: %s", run.id, type(error).__name__)
