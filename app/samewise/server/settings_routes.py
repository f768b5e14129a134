"""Adding sources and columns to stores, and going back to earlier rulesets."""

from fastapi import APIRouter

from samewise.core.errors import SamewiseError
from samewise.core.records import Source
from samewise.core.tags import TaggedColumn
from samewise.server import bodies
from samewise.server.store_routes import SourceName
from samewise.server.stores import Stores
from samewise.store.results import RulesetVersion


def settings_routes(stores: Stores) -> APIRouter:
    """Return the routes. The docstring of a route is shown on the API's documentation page."""
    routes = APIRouter(prefix="/store", tags=["Stores"])

    @routes.post("/{name}/sources")
    def add_source(name: str, body: bodies.SourceRequest) -> bodies.SummaryReply:
        """Add a source. From then on, a request about a record must name its source."""
        return {"summary": stores[name].sources.add(_source(body)).summary}

    @routes.post("/{name}/columns")
    def add_column(
        name: str, body: bodies.ColumnRequest, source: SourceName = None
    ) -> bodies.SummaryReply:
        """Add a blank column to a source. If it has a tag, it comes last in a record's data."""
        sources = stores[name].sources
        change = sources.add_column(body.column, source, tag=body.tag, group=body.group)
        return {"summary": change.summary}

    @routes.get("/{name}/ruleset-versions")
    def list_ruleset_versions(name: str) -> list[bodies.RulesetVersionReply]:
        """List every ruleset that has been applied, the oldest first."""
        return list(map(_version_reply, stores[name].rulesets.versions()))

    @routes.post("/{name}/ruleset-versions/{version}/restore")
    def restore_ruleset_version(name: str, version: int) -> bodies.SummaryReply:
        """Apply an earlier ruleset again. Cluster IDs and decisions are kept."""
        return {"summary": stores[name].rulesets.restore(version).summary}

    return routes


def _source(body: bodies.SourceRequest) -> Source:
    names = [column.column for column in body.columns]
    if len(set(names)) < len(names) or not all(name.strip() for name in names):
        raise SamewiseError("Each column needs a name of its own.")

    rows = []
    for number, row in enumerate(body.rows, start=1):
        if len(row) != len(names):
            raise SamewiseError(f"Row {number} needs {len(names)} values, one for each column.")
        rows.append([cell or "" for cell in row])

    tags = [
        TaggedColumn(column.column, column.tag, column.group)
        for column in body.columns
        if column.tag
    ]
    return Source.of_rows(body.name, names, rows).tagged(tags)


def _version_reply(version: RulesetVersion) -> bodies.RulesetVersionReply:
    return {
        "version": version.number,
        "name": version.ruleset.name,
        "clustering": version.ruleset.clustering,
        "inUse": version.in_use,
        "time": version.time,
        "user": version.user,
        "settings": version.ruleset.settings.to_json(),
    }
