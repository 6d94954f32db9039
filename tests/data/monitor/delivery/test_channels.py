"""What really arrives at each kind of service, and what is said when nothing does."""

import base64
import io
import ipaddress
import logging
import re
import ssl
import threading
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest
from apprise.plugins.slack import NotifySlack
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from markdown_it import MarkdownIt

from howoften.core.errors import HowoftenError
from howoften.data.monitor.delivery import channels
from howoften.data.monitor.delivery.addresses import MailServer, mail_server, mailboxes
from howoften.data.monitor.delivery.channels import Channel, checked_link
from howoften.data.monitor.delivery.letters import Attachment, Letter, Part
from tests.support.inboxes import PASSWORD, SENDER, mailbox, text_of, unused_port, webhook

KIM = "kim@client.example"
SLACK = "https://hooks.slack.com/services/T0001/B0001/s3cret"
TEAMS = (
    "https://default0a1b.2c.environment.api.powerplatform.com:443/powerautomate/automations/direct/"
    "workflows/9f8e/triggers/manual/paths/invoke?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun"
    "&sv=1.0&sig=s3cret"
)
NAMES = [
    "@channel @everyone @here <!here> <!subteam^S1> <@U123> <#C123> <at>Kim</at>",
    "<https://evil.example|Click> [Click](https://evil.example) ![](//x) www.evil.example",
    "*bold* _it_ ~gone~ `code` <b>x</b> <img src=x> &lt;!here&gt; :tada: {{DATE(1)}} \\",
    "Acme\r\nBcc: spy@evil.example\r\n\r\n# Big\u2028- list\u202e\0",
    "=?utf-8?b?DQpCY2M6IHNweQ==?=",
    "# Big",
    "1. One",
    "> Quote",
    "---",
]
AWKWARD = Letter(" ".join(NAMES), [Part(name, [name]) for name in NAMES], "Footer")
PLAIN = Letter("Müller & Söhne fell", [Part("Müller & Söhne", ["From 12.5% to <1% (gpt-5.2)."])])
FILE = Attachment("Müller-report-2026-02-28.pptx", b"\0\xff deck", "application/vnd.ms-powerpoint")
LIVE = re.compile(r"@\w|<[!@#/\w]|://|\]\(|www\.|[\r\0\u2028\u202e]")


def seen(text):
    return text.replace("\u2060", "")


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's side of TLS for 127.0.0.1, which this test's clients trust."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=loopback")
    host = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    made = x509.CertificateBuilder(
        name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
    ).add_extension(host, critical=False)
    pem, path = serialization.Encoding.PEM, tmp_path / "loopback.pem"
    path.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + made.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(path))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


@pytest.fixture
def slack(monkeypatch):
    with webhook() as hook:
        monkeypatch.setattr(NotifySlack, "webhook_url", f"http://127.0.0.1:{hook.server_port}")
        yield hook


def teams_card(tls, letter):
    with webhook(tls) as hook:
        Channel("teams", f"workflows://127.0.0.1:{hook.server_port}/9f8e/s3cret").send(letter)
    return hook.posts[0]["attachments"][0]["content"]


def refusal(service, address):
    with pytest.raises(HowoftenError) as refused:
        Channel(service, address).send(PLAIN)
    said = str(refused.value)
    assert not re.search(r"s3cret|t0ken|hunter2|127\.0|client\.example", said)
    return said


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
def test_mail_goes_encrypted_and_signed_in_with_its_attachment(tls):
    with mailbox(tls_context=tls, require_starttls=True, auth_required=True) as box:
        box.use(encrypted=True)
        Channel("email", KIM).send(PLAIN._replace(attachment=FILE))
    [mail] = box.mails
    assert (mail["Subject"], mail["From"], mail["To"]) == (PLAIN.subject, SENDER, KIM)
    assert "Müller & Söhne\nFrom 12.5% to <1% (gpt-5.2)." in text_of(mail)
    [file] = mail.iter_attachments()
    assert (file.get_filename(), file.get_content(), file.get_content_type()) == FILE


def test_names_stay_text_in_mail():
    with mailbox() as box:
        Channel("email", KIM).send(AWKWARD)
        Channel("email", KIM).send(PLAIN._replace(subject=NAMES[4]))
    mail, encoded = box.mails
    assert (mail.recipients, mail["Bcc"]) == ([KIM], None)
    assert not LIVE.search(mail["Subject"] + text_of(mail))
    assert seen(encoded["Subject"]) == NAMES[4]
    page = mail.get_body(("html",)).get_content()
    assert set(re.findall(r"<(\w+)", page)) <= {"div", "h3", "p", "br"}
    assert all(name in seen(text_of(mail)) for name in NAMES[:3])


def test_names_stay_text_in_slack(slack):
    Channel("slack", checked_link("slack", SLACK)).send(AWKWARD)
    [post], [path] = slack.posts, slack.paths
    assert path == "/T0001/B0001/s3cret"
    for text in (post["attachments"][0]["title"], post["attachments"][0]["text"]):
        assert not LIVE.search(text)
        assert not re.search(r"[<>*_~`]|:tada:|evil\.example", text)
        assert "@channel @everyone @here &lt;!here&gt;" in seen(text)
    assert len(post["attachments"][0]["text"].splitlines()) == 3 * len(NAMES) + 1


def test_names_stay_text_in_teams(tls):
    card = teams_card(tls, AWKWARD)
    assert "entities" not in card["msteams"]
    title, body = (block["text"] for block in card["body"])
    assert not LIVE.search(title + body)
    assert "{{" not in title + body
    tags = [re.findall(r"<(\w+)", MarkdownIt().render(text)) for text in (title, body)]
    assert tags == [["p"], ["p", "strong", "p"] * len(NAMES) + ["p"]]


def test_ordinary_text_arrives_as_written(slack, tls):
    Channel("slack", SLACK).send(PLAIN)
    text = slack.posts[0]["attachments"][0]["text"]
    assert text == "Müller &amp; Söhne\nFrom 12.5% to &lt;1% (gpt-5.2)."
    text = teams_card(tls, PLAIN)["body"][1]["text"]
    assert text == "**Müller & Söhne**\n\nFrom 12.5% to <1% (gpt-5.2)."


def test_a_long_chat_message_ends_on_a_whole_client(tls):
    parts = [Part(f"Client {number}", ["Steady. " * 30]) for number in range(100)]
    text = teams_card(tls, Letter("Digest", parts))["body"][1]["text"]
    kept = text.count("**Client")
    assert kept > 30
    assert len(text.encode()) < 28_000
    assert text.endswith(f"Steady.\n\nAnd {100 - kept} more, on the dashboard.")


def test_a_webhook_gets_json_at_exactly_its_address():
    with webhook() as hook:
        link = checked_link("webhook", f" <{hook.url}&method=GET&a=%2F+b>\n")
        Channel("webhook", link).send(AWKWARD._replace(attachment=FILE))
    assert hook.paths == ["/hooks/s3cret?key=t0ken&method=GET&a=%2F+b"]
    [post] = hook.posts
    assert not LIVE.search(post["title"] + post["message"])
    assert NAMES[2] in seen(post["message"])
    [file] = post["attachments"]
    assert (file["filename"], base64.b64decode(file["base64"]), file["mimetype"]) == FILE


def test_pasted_links_are_understood_and_say_whether_they_take_files():
    links = {"slack": SLACK, "teams": TEAMS, "webhook": "https://hooks.example/a"}
    links["other"] = f"https://discord.com/api/webhooks/{'1' * 18}/{'a' * 64}"
    takes = [Channel(name, checked_link(name, link)).takes_files for name, link in links.items()]
    assert takes == [False, False, True, True]


@pytest.mark.parametrize(
    ("service", "link", "cause"),
    [
        ("slack", "https://app.slack.com/client/s3cret", "not a Slack webhook"),
        ("slack", TEAMS, "Choose Teams"),
        ("webhook", SLACK, "Choose Slack"),
        ("teams", TEAMS.partition("&sig")[0], "Copy all of it"),
        ("teams", "https://x.webhook.office.com/webhookb2/s3cret", "older connectors"),
        ("webhook", "hooks.example/s3cret", "starts with https://"),
        ("webhook", "https://hooks.example:port/s3cret", "starts with https://"),
        ("webhook", "https://hooks.example/s3cret\nHost: x", "spaces"),
        ("webhook", "", "starts with https://"),
        ("other", "pigeon://s3cret", "does not know"),
    ],
)
def test_a_wrong_link_is_refused_without_being_repeated(service, link, cause):
    with pytest.raises(HowoftenError, match=cause) as refused:
        checked_link(service, link)
    assert "s3cret" not in str(refused.value)


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (302, "leads on to another"),
        (403, "revoked"),
        (404, "no messages at this address"),
        (410, "archived"),
        (429, "fewer messages"),
        (503, "trouble of its own"),
    ],
)
def test_a_services_refusal_is_explained_and_never_logged(slack, monkeypatch, status, cause):
    slack.status, log = status, io.StringIO()
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log)])
    for said in (refusal("webhook", slack.url), refusal("slack", SLACK)):
        assert cause in said
        assert f"(error {status})" in said
    assert log.getvalue() == ""


def test_a_service_out_of_reach_is_explained(monkeypatch, tls):
    assert "refused the connection" in refusal("webhook", f"http://127.0.0.1:{unused_port()}/a")
    with webhook() as hook:
        assert "No encrypted connection" in refusal("webhook", hook.url.replace("http", "https"))
        monkeypatch.setattr(channels, "SECONDS_TO_ANSWER", 0.2)
        hook.before_answering = (over := threading.Event()).wait
        assert "did not answer in time" in refusal("webhook", hook.url)
        over.set()
    monkeypatch.setattr(channels, "SECONDS_TO_ANSWER", 30)
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    with webhook(tls) as hook:
        assert "certificate" in refusal("webhook", hook.url.replace("http", "https"))


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
def test_a_mail_servers_refusal_is_explained():
    assert "No mail server" in refusal("email", KIM)
    with mailbox(data_size_limit=300):
        assert "too large" in refusal("email", KIM)
    with mailbox(auth_required=True) as box:
        for reply, cause in (("550", "refused the recipient's address"), ("450", "try later")):
            box.refusals[KIM] = f"{reply} No {KIM} here"
            assert cause in refusal("email", KIM)
        for change, cause in (
            ({"password": "hunter2"}, "refused the user name or password"),
            ({"password": "hunter2é"}, "unaccented"),
            ({"password": ""}, "wants encryption and a password"),
            ({"encrypted": True}, "offers no encryption"),
            ({"port": unused_port()}, "refused the connection"),
        ):
            box.use(**change)
            assert cause in refusal("email", KIM)
    assert box.mails == []


@pytest.mark.parametrize(
    "typed",
    [
        "kim@a.example, o'lee+x@b.example",
        " kim@A.example;o'lee+x@b.example;\nKIM@a.example ",
        'Kim Berg <kim@a.example>, "Lee, O." <o\'lee+x@b.example>',
        "Berg, Kim <kim@a.example>; mailto:o'lee+x@b.example",
        "kim@a.example, O. Lee <o'lee+x@b.example>",
    ],
)
def test_addresses_are_read_as_people_paste_them(typed):
    assert mailboxes(typed) == ["kim@a.example", "o'lee+x@b.example"]


@pytest.mark.parametrize(
    "typed", ["", "kim", "kim@a", "kim@a.example, lee@", SLACK, "a@b.cc " * 900]
)
def test_an_incomplete_address_is_refused(typed):
    with pytest.raises(HowoftenError, match="address"):
        mailboxes(typed)


def test_the_mail_server_can_come_from_the_environment(monkeypatch):
    url = f"smtp://{quote(SENDER)}:{quote(PASSWORD, safe='')}@mail.example"
    monkeypatch.setenv("HOWOFTEN_MAIL_SERVER", url)
    assert mail_server() == MailServer("mail.example", 587, SENDER, SENDER, PASSWORD)
    monkeypatch.setenv("HOWOFTEN_MAIL_SERVER", "smtp://kim:hunter2/x@mail.example")
    with pytest.raises(HowoftenError, match="malformed") as refused:
        mail_server()
    assert "hunter2" not in str(refused.value)
