"""The language of a page: the declared one, unless the text plainly says otherwise."""

import re
from collections import Counter

from preprocessor.terms import fold

_SAMPLE_CHARACTERS = 1500

_COMMON_WORDS = {
    "en": "the of and to in is that for with are this it be as on by from or was not you which have can an at if will",
    "de": "der die und das ist nicht mit von den zu ein eine auf für sich dem des werden wird auch im sie oder in bei",
    "fr": "le la les des et est une un du de en dans pour que qui pas sur avec au ce sont vous par il nous cette aux",
    "es": "el la los las de que y en un una es por con para del se su al como más pero está son lo sus este también",
    "pt": "de que não uma um para com os da do das dos em é no na por mais se ao são como você pelo foi também seu",
    "it": "il di che la è per un una non con del della sono le gli nel si da in alla anche più come questo dei delle",
    "nl": "de het een van en is dat op te voor met zijn niet aan ook als bij worden wordt naar uit deze je in er door",
    "sv": "och att det som är på för med av en ett den till inte har om från kan jag var eller sig också vid ska",
    "da": "og at det som er på for med af en et den til ikke har om fra kan jeg var eller sig også ved blev efter hvad",
    "no": "og at det som er på for med av en et den til ikke har om fra kan jeg var eller seg også ved ble etter hva",
    "fi": "ja on ei että se oli ovat kun tai myös mutta joka sen hän ole kuin voi tämä niin jos kanssa sekä mukaan",
    "pl": "się nie na jest że do to jak dla od po przez są oraz czy tak ale jego lub może tym które który przy",
    "cs": "se na je že to pro jako do jsou ale nebo od po při také který které jak byl jeho podle není ve ze být",
    "ro": "și de în la cu este pe care un pentru din nu se sau mai sunt ca fost prin acest al ale să dar",
    "hu": "az és hogy nem egy is van meg de csak vagy ez volt már mint még azt kell lehet után szerint között",
    "tr": "ve bir bu için ile da de olarak daha çok olan gibi en ne kadar sonra ama veya ise değil göre her",
    "id": "yang dan di untuk dengan ini dari tidak dalam pada itu adalah ke akan atau juga oleh dapat ada sebagai",
    "ca": "el la els les de que en un una és per amb del als dels es més com però aquest aquesta són també seva",
    "vi": "và của là có không được trong cho các những với một này người để khi đã từ cũng như",
    "ru": "и в не на что с по это как для из к от но или его при так был также если только все которые",
    "uk": "і в не на що з по це як для із до від але або його при так був також якщо та у які",
    "bg": "и в не на че с по това като за от до но или се да са е ще към който които във със",
    "ar": "في من على إلى أن هذا التي الذي عن مع كان هذه ما لا أو",
    "fa": "در به از که این را با است برای آن یک می های شده بود",
    "hi": "के है में की और से का को पर यह हैं एक लिए नहीं",
}
_WORDS = {language: frozenset(fold(words).split()) for language, words in _COMMON_WORDS.items()}
_ALL_WORDS = frozenset().union(*_WORDS.values())

# Scripts that one language has much to itself.
_SCRIPTS = {
    language: re.compile(f"[{letters}]")
    for language, letters in {
        "zh": "\u3041-\u30ff\u4e00-\u9fff",  # Japanese, if there is kana among them
        "ko": "\uac00-\ud7af",
        "th": "\u0e01-\u0e7f",
        "el": "\u0370-\u03ff",
        "he": "\u05d0-\u05ea",
        "hy": "\u0531-\u0587",
        "ka": "\u10d0-\u10ff",
        "bn": "\u0980-\u09ff",
        "ta": "\u0b80-\u0bff",
    }.items()
}
_KANA = re.compile("[\u3041-\u30ff]")

_NAMES = {
    "en": "eng english",
    "de": "deu ger german deutsch",
    "fr": "fra fre french français",
    "es": "spa spanish español",
    "pt": "por portuguese",
    "it": "ita italian",
    "nl": "nld dut dutch",
    "ru": "rus russian",
    "ja": "jpn jp japanese",
    "zh": "zho chi cn chinese",
    "ko": "kor korean",
    "no": "nb nn nor",
    "he": "iw",
}
_ALIASES = {name: language for language, names in _NAMES.items() for name in names.split()}


def language_of(declared: str, tokens: str) -> str:
    """An ISO 639-1 code, or empty when unknown. `tokens` is the main text as it is stored."""
    tag = re.split(r"[-_,;\s]", declared.strip().lower(), maxsplit=1)[0]
    code = _ALIASES.get(tag) or (tag if re.fullmatch("[a-z]{2}", tag) else "")
    if code and code not in _WORDS:
        return code  # nothing here could tell it from its neighbours
    sample = _sample(tokens)
    if code in ("", "en") and (by_script := _by_script(sample)):
        return by_script
    words = sample.split()
    counts = Counter(filter(_ALL_WORDS.__contains__, words))
    found = {language: common.intersection(counts) for language, common in _WORDS.items()}
    # A word that repeats, as a name in a program does, soon stops counting.
    scores = {language: sum(min(counts[word], 3) for word in seen) for language, seen in found.items()}
    best = max(scores, key=scores.__getitem__)
    if code:
        return best if len(found[best]) >= 5 and scores[best] >= max(3 * scores[code], len(words) / 12) else code
    return best if len(found[best]) >= 3 and scores[best] >= len(words) / 20 else ""


def _sample(tokens: str) -> str:
    """From the middle, away from any menu or notice at the ends."""
    start = max(0, (len(tokens) - _SAMPLE_CHARACTERS) // 2)
    return tokens[start : start + _SAMPLE_CHARACTERS]


def _by_script(sample: str) -> str:
    if sample.isascii():
        return ""
    letters = len(sample) - sample.count(" ")
    if len(sample.encode()) - len(sample) < letters / 4:
        return ""
    for language, script in _SCRIPTS.items():
        count = len(script.findall(sample))
        if language == "zh" and count > letters / 4:  # one character says as much as several letters
            return "ja" if len(_KANA.findall(sample)) > count / 10 else "zh"
        if count > letters / 2:
            return language
    return ""
