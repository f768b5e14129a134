"""Presets, the workspace's settings and saved jobs, and runs of those jobs."""

import json
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Body

from samewise.approaches.registry import settings_from_json
from samewise.approaches.rules.settings import RuleSettings
from samewise.core.errors import SamewiseError
from samewise.jobs.background import JobQueue, Run
from samewise.jobs.confinement import confined
from samewise.jobs.files import load_job, save_job
from samewise.jobs.model import Job
from samewise.library.documents import Document
from samewise.library.settings import Library, Scope
from samewise.library.workspace import Workspace
from samewise.matching.settings import Settings
from samewise.rules.keys.files import keys_json, parse_keys
from samewise.rules.language.ruleset import parse_rules
from samewise.server import bodies
from samewise.server.callbacks import call_back, callback_address


def workspace_routes(workspace: Workspace, jobs: JobQueue) -> APIRouter:
    """Return the routes. The docstring of a route is shown on the API's documentation page."""
    routes = APIRouter(tags=["Settings and jobs"])
    library = Library(workspace.folder)

    def settings_reply(name: str, level: Scope | None) -> bodies.SettingsReply:
        entry = library.entry(name, level)
        settings = library.load(name, level)
        reply = bodies.SettingsReply(name=entry.name, description=entry.description)
        if settings.written_rules is None:
            reply["scenarios"] = settings.to_json()
        else:
            reply["rules"] = settings.written_rules.flat_text
            reply["blockingKeys"] = keys_json(settings.written_keys)
        return reply

    @routes.get("/presets/{name}")
    def get_preset(name: str) -> bodies.SettingsReply:
        """Return the rules and keys of a preset."""
        return settings_reply(name, Scope.BUILT_IN)

    @routes.get("/settings/{name}")
    def get_settings(name: str) -> bodies.SettingsReply:
        """Return a preset, or settings in the workspace's or the user's library."""
        return settings_reply(name, None)

    @routes.put("/settings/{name}")
    def put_settings(name: str, body: bodies.SettingsRequest) -> bodies.SettingsReply:
        """Save settings in the workspace, in the place of any of this name."""
        document = replace(Document.of(_settings(name, body), name), description=body.description)
        if library.find(name, Scope.WORKSPACE):
            document = replace(document, examples=library.read(name, Scope.WORKSPACE).examples)
        library.save(document, Scope.WORKSPACE)
        return settings_reply(name, Scope.WORKSPACE)

    @routes.get("/saved-jobs/{name}")
    def get_saved_job(name: str) -> dict[str, Any]:
        """Return a job in the form of a job file."""
        return load_job(workspace, name).to_json()

    @routes.put("/saved-jobs/{name}")
    def put_saved_job(name: str, body: Annotated[dict[str, Any], Body()]) -> dict[str, Any]:
        """Save a job file. It may name only the workspace's files and databases."""
        job = confined(Job.from_json(_checked_json(body)), workspace)
        save_job(workspace, name, job)
        return job.to_json()

    @routes.post("/jobs")
    def start_job(body: bodies.JobRequest) -> bodies.RunReply:
        """Queue a saved job, and return its run at once."""
        if not body.callbackUri:
            return _run_reply(jobs.start(body.name))
        address = callback_address(body.callbackUri)

        def on_end(run: Run) -> None:
            # The error is not sent, since it may quote the data.
            call_back(address, _run_reply(replace(run, error="")))

        return _run_reply(jobs.start(body.name, on_end))

    @routes.get("/jobs")
    def list_jobs() -> list[bodies.RunReply]:
        """Return the runs since the server started, the oldest first."""
        return list(map(_run_reply, jobs.runs()))

    @routes.get("/jobs/{id}")
    def get_job(id: str) -> bodies.RunReply:
        """Return a run as it stands."""
        return _run_reply(jobs.get(id))

    return routes


def _settings(name: str, body: bodies.SettingsRequest) -> Settings:
    if body.scenarios is not None and body.rules is None and body.blockingKeys is None:
        return settings_from_json(_checked_json(body.scenarios) | {"name": name})
    if body.scenarios is None and body.rules is not None and body.blockingKeys is not None:
        keys = parse_keys(json.dumps(_checked_json(body.blockingKeys), indent=1))
        return RuleSettings(name, keys, parse_rules(body.rules))
    raise SamewiseError('Settings need "rules" and "blockingKeys", or else "scenarios".')


def _checked_json(value: Any) -> Any:
    """Return the value, unless it holds something that a UTF-8 JSON file cannot."""
    try:
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        raise SamewiseError(
            "The body holds half a surrogate pair or a number that is not finite."
        ) from None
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
    if run.error:
        reply["error"] = run.error
    return reply
