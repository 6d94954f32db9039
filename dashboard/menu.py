"""The pages. Each is registered here and nowhere else."""

from typing import Literal, NamedTuple


class Page(NamedTuple):
    group: Literal["", "Results", "Measure", "Set up"]
    """Results pages get the filters, and always have runs and a brand."""
    title: str
    icon: str
    module: str
    """Under `views`, with a function `show(context)`."""
    draws_on_runs: bool = False
    """Outside Results: whether it must say so when the stored runs are simulated."""
    formerly: str | None = None
    """An earlier title, whose address still opens it."""

    @property
    def name(self) -> str:
        return self.module.partition(".")[0]

    @property
    def agency_only(self) -> bool:
        """Whether it is kept from viewers, for whom it is then neither listed nor routed."""
        return self.group != "Results"


CLIENTS = Page("", "Clients", "groups", "clients")
"""Listed where there are several projects, and then opened by the bare address."""
HOME = Page("Results", "Overview", "home", "overview")
PAGES = (
    CLIENTS,
    HOME,
    Page("Results", "Prompts", "chat", "prompts"),
    Page("Results", "Changes", "trending_up", "changes.page"),
    Page("Results", "Competitors", "leaderboard", "competitors.page"),
    Page("Results", "What they say", "format_quote", "what_they_say.page"),
    Page("Results", "Sources", "link", "sources.page"),
    Page("Results", "Volatility", "waves", "volatility.page"),
    Page("Results", "Report", "slideshow", "report"),
    Page("Measure", "Planner", "tune", "planner.page", draws_on_runs=True),
    Page("Measure", "Tracking", "radar", "tracking.page", formerly="Collect"),
    Page("Set up", "Import", "upload_file", "imports"),
    Page("Set up", "Brands", "sell", "brands.page", draws_on_runs=True),
    Page("Set up", "Settings", "settings", "settings.page"),
)


def path_of(title: str) -> str:
    """A page's address."""
    return title.lower().replace(" ", "-")
