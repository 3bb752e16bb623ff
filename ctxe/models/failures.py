"""What a provider's failure means: whether to try again, and what to tell the user."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from ctxe.models import gate
from ctxe.models.subscriptions import subscription_of
from ctxe.system.errors import CtxeError

OVERFLOW = "CONTEXT_OVERFLOW"
TOOLS_REFUSED = "TOOLS_REFUSED"
TIMEOUT = "MODEL_TIMEOUT"
NOT_FOUND = "MODEL_NOT_FOUND"
OUTPUT_REFUSED = "OUTPUT_REFUSED"
REASONING_NEEDED = "REASONING_NEEDED"
EFFORT_REFUSED = "EFFORT_REFUSED"
STREAM_REFUSED = "STREAM_REFUSED"

_OVERFLOW = re.compile(r"context[ _](length|size|window)|prompt is too long|too many tokens|input token count", re.I)
_WINDOW = re.compile(
    r"(?:n_ctx\W+|maximum context length is |context (?:size|length|window) (?:\(|of |is )|tokens > |limit is )(\d{3,})"
)
_NO_TOOLS = re.compile(r"tool|function.call", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|exceeded your current quota|credit balance", re.I)
# Gemini words every limit as a quota, and names those that were reached.
_BY_THE_DAY = re.compile(r"PerDay|per_day|limit: 0\b")
_BY_THE_MINUTE = re.compile(r"per[ _]?minute|retry in \d", re.I)
_FLAGGED = re.compile(r"flagged|content[ _](management[ _])?(policy|filter)|Content Exists Risk", re.I)
_NO_MODEL = re.compile(r"model_not_found|not a valid model|model not exist|invalid model|LLM Provider NOT", re.I)
_NO_REASONING = re.compile(r"reasoning_content.{0,60}(passed back|missing)|missing\W+reasoning_content", re.I)
_NO_EFFORT = re.compile(r"effort|thinking", re.I)
_NO_STREAM = re.compile(r"(?<!up)(?<!mid)stream", re.I)
_TOO_MUCH_OUTPUT = re.compile(r"max_?(completion_?|output_?|new_?)?tokens", re.I)
_PACKAGE = re.compile(r"""pip install (?:-U )?["']?(?!litellm)([\w.-]*\w)""")
_NO_KEY = re.compile(
    r"missing credentials|api[_ ]key.{0,40}(must be set|not valid|missing)|missing.{0,30}api key", re.I
)
_PACKAGE_OF = {"google": "google-cloud-aiplatform", "vertexai": "google-cloud-aiplatform", "azure": "azure-identity"}


class ModelError(CtxeError):
    def __init__(self, code: str, message: str, *, transient: bool = False, retry_after_s: float = 0.0) -> None:
        super().__init__(code, message)
        self.transient = transient
        self.retry_after_s = retry_after_s


class ContextOverflow(ModelError):
    def __init__(self, message: str, window: int | None) -> None:
        super().__init__(OVERFLOW, message)
        self.window = window  # the real size, where the provider names it


def classify(error: Exception, model: str, key: str | None, *, sent_tools: bool) -> ModelError:
    """litellm maps one cause to different classes by provider, so the status and the words count as well.

    The key is None where ctxe had none that it might send, and empty where litellm looked for one.
    """
    status, words = getattr(error, "status_code", None), gate.words(str(error), [key or ""])
    said = _brief(words)
    if package := missing_package(error):
        return ModelError("MISSING_PACKAGE", f"{model} needs {package}")
    if status in (400, 403) and _FLAGGED.search(words):
        return declined(model, said)
    known = (
        _sign_in_failure(status, words, model, key)
        or _limit_failure(error, status, words, model)
        or _request_failure(error, status, words, model, sent_tools)
    )
    if known:
        return known
    if status == 404 or _NO_MODEL.search(words):
        return ModelError(
            NOT_FOUND,
            f"The model {model} was not found ({said}). Check the endpoint, and give `ctxe login` PROVIDER/NAME.",
        )
    if isinstance(status, int) and 400 <= status < 500 and status != 409:
        return ModelError("MODEL_REFUSED", f"{model} refused the request ({said}). Check the model's settings.")
    message = f"{model} could not be reached, or sent no usable reply ({said}). Check the endpoint, or try again later."
    return ModelError("MODEL_UNAVAILABLE", message, transient=True, retry_after_s=_retry_after(error))


def _sign_in_failure(status: int | None, words: str, model: str, key: str | None) -> ModelError | None:
    said = _brief(words)
    subscription = subscription_of(model)
    if subscription and (status in (401, 403) or "AuthenticationError" in words):
        if subscription.token_file.exists():
            problem = f"{subscription.title} refused the sign-in for {model} ({said}). Run `ctxe logout`, then"
        else:
            problem = f"You are not signed in to {subscription.title}. Run"
        return ModelError("MODEL_AUTH", f"{problem} `ctxe login --model {model}`.")
    if status in (401, 403) or _NO_KEY.search(words):
        if key is None:
            fix = "Give one to `ctxe login`. A provider's variable is not sent to other endpoints."
            return ModelError("MODEL_AUTH", f"{model} needs a key ({said}). {fix}")
        return ModelError(
            "MODEL_AUTH",
            f"The API key for {model} is missing or was refused ({said}). Run `ctxe login` with a valid key.",
        )
    return None


def _limit_failure(error: Exception, status: int | None, words: str, model: str) -> ModelError | None:
    said = _brief(words)
    if status == 429 and _BY_THE_DAY.search(words):
        return ModelError("MODEL_QUOTA", f"Today's quota for {model} is used up ({said}). Wait, or change your plan.")
    if status == 402 or (_NO_CREDIT.search(words) and not _BY_THE_MINUTE.search(words)):
        return ModelError("MODEL_QUOTA", f"The account for {model} is out of credit ({said}). Top it up.")
    if status == 429:
        message = f"{model} is rate limited ({said}). Try again later."
        return ModelError("MODEL_RATE_LIMIT", message, transient=True, retry_after_s=_retry_after(error))
    return None


def _request_failure(
    error: Exception, status: int | None, words: str, model: str, sent_tools: bool
) -> ModelError | None:
    import litellm.exceptions as kinds

    said, is_mistake = _brief(words), status in (400, 422)
    if isinstance(error, kinds.ContextWindowExceededError) or status == 413 or _OVERFLOW.search(words):
        named = _WINDOW.search(words)
        message = f"The prompt does not fit the context window of {model} ({said}). Set model.context_tokens."
        return ContextOverflow(message, int(named[1]) if named else None)
    if isinstance(error, kinds.Timeout):
        return timed_out(model)
    if is_mistake and _NO_REASONING.search(words):
        message = f"{model} wants its reasoning back ({said}). Set model.tool_calling to false."
        return ModelError(REASONING_NEEDED, message)
    if is_mistake and _TOO_MUCH_OUTPUT.search(words):
        message = f"{model} refused the limit on its reply ({said}). Set model.max_output_tokens."
        return ModelError(OUTPUT_REFUSED, message)
    if sent_tools and _NO_TOOLS.search(words) and (status in (400, 404, 422) or "support" in words or "jinja" in words):
        return ModelError(TOOLS_REFUSED, f"{model} does not take tools ({said}). Set model.tool_calling to false.")
    return None


def refused_option(error: Exception, problem: ModelError, request: Mapping[str, Any]) -> ModelError | None:
    """Where a server's complaint is about streaming or the reasoning effort, which a request can do without."""
    if problem.code not in ("MODEL_REFUSED", "MODEL_AUTH", TOOLS_REFUSED, OUTPUT_REFUSED):
        return None
    if request.get("stream") and _NO_STREAM.search(str(error)):
        return ModelError(STREAM_REFUSED, problem.message)
    if "reasoning_effort" in request and _NO_EFFORT.search(str(error)):
        return ModelError(EFFORT_REFUSED, f"{problem.message} It may not take that model.reasoning_effort.")
    return None


def missing_package(error: BaseException) -> str | None:
    """The package that litellm could not import for a provider, and how to add it."""
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    if not (cause := next((it for it in chain if isinstance(it, ImportError)), None)):
        return None
    named, module = _PACKAGE.search(f"{error} {cause}"), (cause.name or "").partition(".")[0]
    if not (package := named[1] if named else _PACKAGE_OF.get(module, module)):
        return None
    return (
        f"the package {package}, which is not installed. Add it to ctxe's environment: `pip install {package}`, "
        f"`pipx inject ctxe {package}`, or `--with {package}` on `uv tool install`."
    )


def declined(model: str, reason: str) -> ModelError:
    said = _brief(gate.words(reason))
    return ModelError("MODEL_REFUSED", f"{model} declined to answer ({said}). Rephrase, or use another model.")


def timed_out(model: str) -> ModelError:
    return ModelError(TIMEOUT, f"{model} did not reply in time. Try again, or raise model.timeout_s.", transient=True)


def _brief(words: str) -> str:
    words = re.sub(r"^(?:(?:litellm\.)?\w+(?:Error|Exception)(?::| -) )+", "", words.partition("Traceback (")[0])
    if re.search(r"<(!doctype|html)", words, re.I):
        return "it sent a web page"
    words = " ".join(words.split())
    return words if len(words) <= 240 else f"{words[:237]}..."


def _retry_after(error: Exception) -> float:
    response = getattr(error, "response", None)
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", None) or {}
    in_the_body = re.search(r"(?:retryDelay\W+|retry in )([0-9.]+)s", str(error))
    value = str(headers.get("retry-after", in_the_body[1] if in_the_body else "0"))
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return 0.0
