"""An agency with two clients, in which all that a viewer must not see holds a telltale word."""

import io
import zipfile

from howoften.core.alerts.results import Cap, ProviderTrouble
from howoften.core.reading.facts import sheet_facts
from howoften.core.records import Correction, Source
from howoften.data.monitor.checks import catch_up
from howoften.data.monitor.delivery import outbox
from howoften.data.store import notes
from howoften.data.store.events import add_event
from howoften.data.store.ingest import ingest
from howoften.data.store.projects import ensure_project, set_preference
from howoften.data.store.thresholds import set_threshold
from howoften.data.store.uploads import uploading
from howoften.data.store.viewers import invite
from tests.support.delivering import destination, raise_alert
from tests.support.runs import START, run, track

VIEWER, TEAM = "kim@client.example", "ana@agency.example"
ACCESS = '[access]\ndomains = ["agency.example"]\n'
COST = 0.731942
SECRETS = {
    "another project": "Hushco",
    "a cost": "731942",
    "a review's note": "hush-review",
    "a mark's note": "hush-mark",
    "a provider's error": "hush-error",
    "a raw reply": "hush-payload",
    "a threshold's owner": "hush-owner",
    "a preference": "hush-markup",
    "an imported file": "hush-file",
    "another viewer": "hush-viewer",
    "a study's cap or trouble": "hush-study",
    "a destination": "hush-channel",
}


def two_clients(db):
    """The viewer's project, and the other one, which is older and so opens first for the team."""
    other, own = ensure_project(db, "Hushco Ltd"), ensure_project(db, "Norvik")
    _fill(db, other, "Hushco", "Hushco's rival", days=3)
    _fill(db, own, "Norvik", "Zento", days=20)
    invite(db, own.id, [VIEWER, "hush-viewer@client.example"])
    invite(db, other.id, ["lee@hushco.example"])
    return own, other


def with_alerts(db, project):
    """A drop, which a viewer may see, and a cap, a trouble and a failed send."""
    catch_up(db, None)
    hook = destination(db, "http://127.0.0.1:9/never-called", name="hush-channel")
    raise_alert(db, project, Cap("hush-study", 731942, 731942, reached=True))
    trouble = ProviderTrouble("hush-study", ("gemini",), "balance", "Gemini", "hush-error")
    raise_alert(db, project, trouble)
    outbox.queue(db, hook)
    outbox.mark_failed(db, outbox.claim(db, hook.id, "a sender"), "It was refused.")


def _fill(db, project, brand, rival, days):
    track(db, project, brand, rival)
    with uploading(db, project.id, "hush-file.csv") as upload_id:
        ingest(db, project.id, _answers(brand, rival, days), upload_id)
    add_event(db, project.id, START, f"{brand} launch")
    price = sheet_facts("$12 a month")[0]
    notes.mark_claim(db, project.id, brand, price, "wrong", "hush-mark")
    notes.save_sheet(db, project.id, brand, f"{brand} costs $9 a month")
    set_preference(db, project.id, "proposal_terms", {"note": "hush-markup"})
    set_threshold(
        db,
        project.id,
        brand=brand,
        metric="mention_instability",
        design="fixed",
        direction="above",
        value=0.0,
        owner="hush-owner",
        consequence="hush-owner rings them",
        window_days=60,
    )


def _answers(brand, rival, days):
    """The brand is named in four answers of five, and from the fifteenth day in one."""
    praise = f"{brand} is easy to use and costs $12 a month [1]. However, its support is slow."
    for day in range(days):
        for number in range(20):
            named = (number // 4 + day) % 5 < (4 if day < 14 else 1)
            site = "guide" if named else "reviews"
            yield run(
                f"{praise} {rival} is fine too." if named else f"{rival} and Quorva are good [1].",
                day=day,
                prompt=f"Best tool for {len(brand)} people, case {number % 2}?",
                engine=("chatgpt", "gemini")[number // 2 % 2],
                topic=f"Like {rival}",
                citations=(Source(f"https://{site}.example/{brand.lower()}"),),
                searched=True,
                cost=COST,
                payload={"searchQueries": ["invoicing tools"], "usage": ["hush-payload", COST]},
                corrections=(Correction(brand, note="hush-review"),),
            )
        failed = {"status": "failed", "error": "hush-error: the key sk-1 has no credit"}
        yield run(None, day=day, prompt=f"Best tool for {len(brand)} people, case 0?", **failed)


def secrets_in(*contents):
    """Which of `SECRETS` are in these bytes or texts, or in the parts of an Office file."""
    text = "".join(map(_unpacked, contents)).replace("\\", "").lower()
    return {what for what, word in SECRETS.items() if word.lower() in text}


def _unpacked(content):
    if isinstance(content, str):
        return content
    if not content.startswith(b"PK\x03\x04"):
        return content.decode(errors="replace")
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        return "".join(_unpacked(parts.read(name)) for name in parts.namelist())
