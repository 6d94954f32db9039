"""Why a send failed, in words of our own. Of what a service says, only its code is passed on."""

import re
import smtplib
import socket
import ssl
from collections.abc import Iterator, Sequence

_STATUSES = {
    (301, 302, 303, 307, 308): "The address leads on to another one. Use the final address",
    (400, 415, 422): "The service did not accept the message. Check that the address is whole, "
    "and is for this kind of service",
    (401, 403): "The service refused the address. It may have been revoked, so make a new one",
    (404, 405): "The service takes no messages at this address. It may have been deleted, or "
    "copied in part",
    (410,): "The channel or the address has been archived or deleted",
    (413,): "The message is too large for the service",
    (429,): "The service asks for fewer messages for now",
}


def cause_of(logged: Sequence[tuple[str, BaseException | None]], *, mail: bool) -> str:
    """From Apprise's log lines, each with the error that was being handled."""
    for line, error in logged:
        for each in _chain(error):
            if cause := _of_mail(each) or _of_network(each, mail):
                return cause
        if status := re.match(r"Failed to [^\n]*error=(\d{3})\.$", line):
            return f"{_of_status(int(status[1]))} (error {status[1]})."
    return "The service did not take the message, and gave no reason."


def _chain(error: BaseException | None) -> list[BaseException]:
    """The first cause first."""

    def outermost_first(error: BaseException | None) -> Iterator[BaseException]:
        while error:
            yield error
            error = error.__cause__ or error.__context__

    return list(outermost_first(error))[::-1]


def _of_status(status: int) -> str:
    known = (words for statuses, words in _STATUSES.items() if status in statuses)
    if status >= 500:
        return "The service has trouble of its own"
    return next(known, "The service did not take the message")


def _of_mail(error: BaseException) -> str:
    match error:
        case smtplib.SMTPAuthenticationError():
            return (
                "The mail server refused the user name or password. Gmail and many others want an "
                "app password, and Microsoft 365 needs SMTP sign-in turned on for the mailbox."
            )
        case smtplib.SMTPNotSupportedError() if "STARTTLS" in str(error):
            return "The mail server offers no encryption on this port. Check the port."
        case smtplib.SMTPNotSupportedError() if "AUTH" in str(error):
            return "The mail server takes no password here. Turn on encryption, or give none."
        case smtplib.SMTPRecipientsRefused():
            return _of_reply(next(iter(error.recipients.values()))[0], "the recipient's address")
        case smtplib.SMTPSenderRefused():
            return _of_reply(error.smtp_code, "the address that mail comes from")
        case smtplib.SMTPResponseException():
            return _of_reply(error.smtp_code, "the message")
        case smtplib.SMTPServerDisconnected():
            return "The mail server hung up. Check its port, which is usually 587."
        case UnicodeEncodeError():
            return "The user name and password can hold only unaccented letters, digits and signs."
    return ""


def _of_reply(code: int, refused: str) -> str:
    if code == 530:
        return "The mail server wants encryption and a password (error 530)."
    if code == 552:
        return "The message is too large for the mail server, or the mailbox is full (error 552)."
    if 400 <= code < 500:
        return f"The mail server is busy, and asks to try later (error {code})."
    return f"The mail server refused {refused} (error {code})."


def _of_network(error: BaseException, mail: bool) -> str:
    server, check = ("mail server", "its name and port") if mail else ("service", "the address")
    match error:
        case smtplib.SMTPException():  # These are OSErrors too.
            return ""
        case socket.gaierror():
            return f"The {server}'s name was not found. Check its spelling, and the connection."
        case ConnectionRefusedError():
            return f"The {server} refused the connection. Check {check}, and that it is running."
        case TimeoutError():
            return f"The {server} did not answer in time. Check {check}, and any firewall."
        case ssl.SSLCertVerificationError():
            return f"The {server}'s certificate is out of date, or not trusted for this name."
        case ssl.SSLError():
            return f"No encrypted connection could be made to the {server}. Check {check}."
        case ConnectionError():
            return f"The {server} broke off the connection."
        case OSError(errno=int()):
            return f"The {server} cannot be reached from this computer. Check the connection."
    return ""
