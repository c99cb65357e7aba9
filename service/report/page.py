"""The report as one page that loads nothing."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from ninelives.service.audit.terminal import visible
from ninelives.service.report import wording
from ninelives.service.report.figures import Report


def page_of(report: Report) -> bytes:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    return template.render(report=report, say=wording).encode()
