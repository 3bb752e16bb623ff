"""What a model can do, from litellm's bundled table. Its get_model_info would ask some providers over the network."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from ctxe.models.providers import Provider, load_litellm, provider_of
from ctxe.models.subscriptions import subscription_of

# These run whatever their user loads, so one of their models says nothing of the next.
_SELF_HOSTED = ("docker_model_runner", "hosted_vllm", "litellm_proxy", "lm_studio", "ollama", "sagemaker", "xinference")
_VERSION = re.compile(r"(?<![\d.])(\d)(?:[.-](\d{1,2})(?![\db]))?(?![\dbkx])")  # no date, and no size such as 8b
_ABILITIES = ("max_input_tokens", "max_output_tokens", "supports_function_calling", "supports_prompt_caching")


def facts_of(name: str) -> dict[str, Any]:
    table, bare = load_litellm().model_cost, name.partition("/")[2]
    names = [name, bare]
    if provider_of(name).family == "openrouter":  # it lists few of these, but has them under their makers
        names += [bare.lstrip("~"), bare.rpartition("/")[2]]
    return next((dict(table[it]) for it in names if it in table), {})


def likeness_of(name: str) -> tuple[str, dict[str, Any]]:
    """The newest of the provider's models that are named most like a new one, and its abilities. Not its price."""
    provider = provider_of(name)
    if provider.family in _SELF_HOSTED:
        return "", {}
    known = {other: facts for other, facts in load_litellm().model_cost.items() if _is_a_peer(facts, provider)}
    own = _words(name, provider)

    def closeness(other: str) -> tuple[int, bool, list[int], int]:
        words, version = _words(other, provider), _VERSION.search(other)
        stands_for_its_kind = other.endswith("latest") and not version and words <= own
        numbers = [int(number) for number in version.groups("0")] if version else []
        return len(own & words), stands_for_its_kind, numbers, -len(words - own)

    if not (best := max(known, key=closeness, default="")):
        return "", {}
    return best, {ability: known[best][ability] for ability in _ABILITIES if ability in known[best]}


def sends_tools(name: str) -> bool:
    """For some providers, litellm drops the tools of a model that it does not know, and says nothing."""
    if subscription_of(name):
        return True
    if (provider := provider_of(name).name) in ("custom", "replicate"):  # their requests have no place for any
        return False
    from litellm.llms.base_llm.chat.transformation import BaseLLMException

    try:
        options = load_litellm().get_supported_openai_params(name.removeprefix(f"{provider}/"), provider)
    except BaseLLMException:  # the provider has no such model, and the call says so
        return False
    return options is None or "tools" in options


def _is_a_peer(facts: Mapping[str, Any], provider: Provider) -> bool:
    is_for_chat = facts.get("mode") in ("chat", "responses") and facts.get("supports_function_calling")
    if not (is_for_chat and facts.get("max_input_tokens")):
        return False
    return _family_of(str(facts.get("litellm_provider"))) == provider.family


@cache
def _family_of(listed_provider: str) -> str:
    return Provider(re.sub(r"_converse$|(?<=vertex_ai)-.*", "", listed_provider)).family


def _words(name: str, provider: Provider) -> set[str]:
    return set(re.findall(r"[a-z]+", name.removeprefix(f"{provider.name}/").lower())) - {"latest"}
