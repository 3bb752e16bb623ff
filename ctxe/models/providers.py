"""What litellm is told of a model: its name, its endpoint, and a key that may go there."""

import os
import re
import warnings
from dataclasses import dataclass, replace
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from ctxe.models.subscriptions import subscription_of
from ctxe.system.errors import CtxeError

NO_KEY = "none"  # given no key, litellm would look for one, and take OpenAI's for dozens of providers
# Given no endpoint, litellm would send their requests to OpenAI.
NO_USUAL_ENDPOINT = ("ai21", "azure_ai", "hosted_vllm", "litellm_proxy", "lm_studio", "xinference")

# These tables name families, as Provider.family does.
# Each customer has an endpoint of their own, so the provider's variables are meant for the one that is set.
OWN_ENDPOINTS = (
    "azure cloudflare databricks databricks_agent datarobot docker_model_runner gdc gigachat gradient heroku langflow "
    "langgraph litellm_proxy predibase ragflow sap snowflake watsonx xinference"
).split()
# These sign each request with the user's cloud account, wherever its files or variables are. By a family's first word:
CLOUDS = {"bedrock": "AWS_", "sagemaker": "AWS_", "vertex": "GOOGLE_", "oci": "OCI_"}  # and their variables' prefix
_AWS = ("amazonaws.com", "amazonaws.com.cn", "amazonaws.eu", "api.aws")
# Where litellm does not say what the provider's host is, or it has several.
DOMAINS = {
    **dict.fromkeys(("bedrock", "bedrock_mantle", "sagemaker", "sagemaker_nova"), _AWS),
    "oci": ("oraclecloud.com", "oraclecloud.eu", "oraclegovcloud.com", "oraclegovcloud.uk"),
    "vertex": ("googleapis.com", "vertexai.goog"),
    "anthropic": ("anthropic.com",),
    "chatgpt": ("chatgpt.com",),
    "cohere": ("cohere.com", "cohere.ai"),
    "dashscope": ("aliyuncs.com",),
    "gemini": ("googleapis.com",),
    "github_copilot": ("githubcopilot.com", "ghe.com"),
    "huggingface": ("huggingface.co", "huggingface.cloud"),
    "minimax": ("minimax.io", "minimaxi.com"),
    "moonshot": ("moonshot.ai", "moonshot.cn"),
    "ollama": ("ollama.com",),
    "openai": ("openai.com",),
    "openrouter": ("openrouter.ai",),
}
# In litellm's order. Any other family's is FAMILY_API_KEY, unless litellm says otherwise.
KEY_VARIABLES = {
    "azure": ("AZURE_OPENAI_API_KEY", "AZURE_API_KEY"),
    "bedrock": ("AWS_BEARER_TOKEN_BEDROCK",),
    "cometapi": ("COMETAPI_KEY",),
    "gemini": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
}
# litellm adds the path's version, or a path that has none, to these endpoints.
ROOT_ENDPOINTS = ("anthropic", "heroku", "ollama", "oobabooga")
OPEN_WEIGHTS = re.compile(r"openai/gpt-oss[\w.-]*")  # servers know these by their whole ID


@cache
def load_litellm() -> Any:
    # Without these it loads a .env file, and fetches its tables from the network.
    os.environ["LITELLM_MODE"] = "PRODUCTION"
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
    warnings.filterwarnings("ignore", category=UserWarning, module="pydantic")  # about litellm's own types
    import litellm

    litellm.suppress_debug_info = litellm.disable_hf_tokenizer_download = True
    litellm.disable_aiohttp_transport = True  # its sessions outlive the event loop, and warn at exit
    return litellm


@dataclass(frozen=True)
class Provider:
    name: str
    usual_endpoint: str | None = None  # of an OpenAI-compatible provider, as is the key from its variable
    key: str | None = None

    @property
    def family(self) -> str:
        """One name for the providers that share their variables, such as ollama and ollama_chat."""
        return re.sub(r"^(text-completion-|custom_|aiohttp_)|(_(chat|text|ai|beta))+$", "", self.name)

    @property
    def is_openai_compatible(self) -> bool:
        return not {self.name, self.family}.isdisjoint(load_litellm().openai_compatible_providers)

    @property
    def is_a_cloud(self) -> bool:
        return self.family.partition("_")[0] in CLOUDS

    @property
    def prefixes(self) -> tuple[str, ...]:
        """Of its variables."""
        cloud = CLOUDS.get(self.family.partition("_")[0])
        return f"{self.family.upper()}_", f"{self.family.upper()}AI_", *([cloud] if cloud else [])

    def owns(self, endpoint: str) -> bool:
        """Whether its variables are meant for this endpoint."""
        if self.family in OWN_ENDPOINTS or urlsplit(endpoint).netloc == urlsplit(self.usual_endpoint or "").netloc:
            return True
        named = (value.rstrip("/") for key, value in os.environ.items() if key.startswith(self.prefixes))
        return self.runs(endpoint) or (self.is_a_cloud and endpoint.rstrip("/") in named)

    def runs(self, endpoint: str) -> bool:
        """Whether the provider itself is at this endpoint, and not a gateway or a local server."""
        parts = urlsplit(endpoint)
        is_remote = parts.scheme == "https"
        if is_remote and (self.family in OWN_ENDPOINTS or parts.netloc == urlsplit(self.usual_endpoint or "").netloc):
            return True
        domains = tuple(f".{domain}" for domain in DOMAINS.get(self.family, ()))
        return is_remote and f".{parts.hostname}".endswith(domains)


def provider_of(name: str) -> Provider:
    litellm, prefix = load_litellm(), name.partition("/")[0]
    if subscription_of(name):  # litellm would start a sign-in
        return Provider(prefix)
    try:
        _, provider, key, endpoint = litellm.get_llm_provider(name)
    except litellm.BadRequestError:  # it is unknown, or needs an endpoint. The call says so.
        return Provider(prefix)
    return Provider(provider, endpoint, key)


@dataclass(frozen=True)
class Route:
    name: str
    api_base: str | None


def litellm_name(given: str, api_base: str | None) -> str:
    """A name that an endpoint knows, such as qwen3 or Qwen/Qwen3-8B, is taken to be OpenAI-compatible."""
    provider, slash, _ = given.partition("/")
    return f"openai/{given}" if api_base and not (slash and provider in load_litellm().provider_list) else given


def name_to_save(given: str, api_base: str | None) -> str:
    """For a new login. In a saved name, the first openai/ has always been litellm's."""
    return f"openai/{given}" if api_base and OPEN_WEIGHTS.fullmatch(given) else litellm_name(given, api_base)


def routes(given: str, api_base: str | None, *, embedding: bool = False) -> list[Route]:
    """What the name and the endpoint can mean, likeliest first. The next is tried when a server knows no such model."""
    route = Route(litellm_name(given, api_base), api_base)
    if not api_base:
        return [route]
    provider = provider_of(route.name)
    adds_the_version = provider.family in ROOT_ENDPOINTS or (embedding and provider.family == "perplexity")
    if adds_the_version and api_base.rstrip("/").endswith("/v1"):
        return [replace(route, api_base=api_base.rstrip("/").removesuffix("/v1")), route]
    # litellm takes off the provider, which can be the first part of an ID, as in openai/gpt-oss-20b.
    if route.name.startswith("openai/") and OPEN_WEIGHTS.fullmatch(shorter := route.name.removeprefix("openai/")):
        return [route, replace(route, name=shorter)]
    if OPEN_WEIGHTS.fullmatch(route.name) or (provider.is_openai_compatible and not subscription_of(given)):
        return [route, replace(route, name=f"openai/{route.name}")]
    return [route]


def key_in_environment(name: str, endpoint: str | None) -> tuple[str, str] | None:
    """The provider's own variable and the key in it, unless the endpoint is someone else's."""
    provider = provider_of(name)
    if subscription_of(name) or (endpoint and not provider.owns(endpoint)):
        return None
    usual = KEY_VARIABLES.get(provider.family, (f"{provider.family.upper()}_API_KEY",))
    found_by_litellm = [variable for variable, value in os.environ.items() if value == provider.key]
    for variable in (*found_by_litellm, *usual):
        if key := os.environ.get(variable, "").strip():
            return variable, key
    return None


def default_key(name: str, endpoint: str | None, *, embedding: bool = False) -> str | None:
    """What to send when ctxe has no key for the model. None leaves litellm to sign in as the provider does."""
    provider = provider_of(name)
    if subscription_of(name) or provider.is_a_cloud:
        return None
    if endpoint and not provider.owns(endpoint):
        return NO_KEY
    if provider.name == "azure_ai":  # its chat also takes an Entra token
        takes_openais = embedding
    else:
        takes_openais = provider.is_openai_compatible or provider.name in ("mistral", "openai_like")
    if not takes_openais:
        return None
    found = key_in_environment(name, endpoint)
    return found[1] if found else NO_KEY


def check_route(route: Route, key: str | None) -> None:
    """Refuse a route on which litellm would send the code, or a sign-in, to someone else."""
    provider, subscription = provider_of(route.name), subscription_of(route.name)
    signs_in = provider.is_a_cloud and not (key and provider.family.startswith("bedrock"))  # that also takes a key
    if signs_in and route.api_base and not provider.owns(route.api_base):
        problem = f"{route.name} signs in with your cloud account, which is not sent to {route.api_base}."
        advice = (
            f"If it is meant to go there, set {provider.prefixes[0]}API_BASE to that URL as well, and log in again."
        )
        raise CtxeError("INVALID_CONFIG", f"{problem} {advice}")
    if subscription and route.api_base and not provider.owns(route.api_base):
        problem = f"A {subscription.title} sign-in is not sent to {route.api_base}."
        raise CtxeError("INVALID_CONFIG", f"{problem} Leave the endpoint out, or choose another model.")
    if provider.name in NO_USUAL_ENDPOINT and not (route.api_base or provider.usual_endpoint):
        problem = f"{route.name} has no endpoint."
        raise CtxeError("INVALID_CONFIG", f"{problem} Give its URL to `ctxe login --api-base`, or set api_base.")
