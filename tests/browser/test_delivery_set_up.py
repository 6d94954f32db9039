"""Setting delivery up in Chromium, with a mail server and a webhook on loopback."""

from playwright.sync_api import expect

from howoften.data.collect.keys import forget_key
from howoften.data.monitor.delivery.addresses import MAIL_SERVER
from howoften.data.store.database import open_database
from tests.support.browsing import hold_still, settle, visit
from tests.support.delivering import client
from tests.support.inboxes import PASSWORD, SENDER, mailbox, webhook


def adding(page, service):
    page.get_by_role("button", name="Add a destination").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_text(service, exact=True).click()
    settle(page)
    dialog.get_by_text("My team").click()
    settle(page)
    return dialog


def test_a_mailbox_and_a_webhook_are_added_tested_and_changed(serve, browser):
    client(open_database(), "Norvik")
    page = browser.new_context(viewport={"width": 1366, "height": 1400}).new_page()
    page.set_default_timeout(60_000)
    with mailbox() as box, webhook() as hook:
        forget_key(MAIL_SERVER)
        dialog = adding(visit(page, f"{serve()}/settings"), "E-mail")
        dialog.get_by_label("Send to").fill("Ana <ana@agency.example>")
        dialog.get_by_label("From", exact=True).fill(SENDER)
        dialog.get_by_label("Password", exact=True).fill(PASSWORD)
        dialog.get_by_label("Mail server").fill(f"127.0.0.1:{box.port}")
        dialog.get_by_text("User name and encryption").click()
        hold_still(page)
        dialog.get_by_text("Encrypt the connection").click()
        expect(dialog.get_by_label("Encrypt the connection").first).not_to_be_checked()
        dialog.get_by_role("button", name="Save").click()
        page.get_by_text("Check that it has arrived").wait_for()
        assert [each["Subject"] for each in box.to("ana@agency.example")] == [
            "A test from howoften"
        ]

        hook.status = 404
        dialog = adding(settle(page), "Webhook")
        dialog.get_by_label("Webhook address").fill(hook.url)
        dialog.get_by_role("button", name="Save").click()
        page.get_by_text("Not sent. The service takes no messages").wait_for()
        hook.status = 200
        settle(page).get_by_role("button", name="Send a test").last.click()
        page.get_by_text("Check that it has arrived").wait_for()
        assert [each["title"] for each in hook.posts] == ["A test from howoften"]

        settle(page).get_by_role("button", name="Change").last.click()
        expect(dialog.get_by_label("Webhook address")).to_have_value("")
        dialog.get_by_text("A weekly digest").click()
        dialog.get_by_role("button", name="Save").click()
        page.get_by_text("Alerts, for all clients.").wait_for()
        assert "s3cret" not in page.content()
