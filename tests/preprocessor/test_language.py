import pytest

from preprocessor.language import language_of
from preprocessor.terms import tokenize

TEXTS = {
    "en": "The jaguar is a large cat that lives in the forests of the Americas and hunts at night with great skill.",
    "de": "Der Jaguar ist eine große Katze, die in den Wäldern lebt und sich auch mit dem Wasser auskennt.",
    "fr": "Le jaguar est un grand félin qui vit dans les forêts et qui chasse la nuit avec une grande adresse.",
    "es": "El jaguar es un felino que vive en las selvas y caza por la noche con una gran destreza para su tamaño.",
    "pt": "A onça é um felino que vive nas florestas e não caça de dia, mas com uma força que é das maiores do mundo.",
    "it": "Il giaguaro è un felino che vive nelle foreste e non caccia di giorno, ma anche con la pioggia del sud.",
    "nl": "De jaguar is een grote kat die in het bos leeft en ook niet bang is voor het water van de rivier.",
    "ru": "Ягуар живёт в лесах и не боится воды, но охотится только по ночам, как и все кошки из этого рода.",
    "ja": "ジャガーは森に住んでいる大きな猫です。",
    "zh": "美洲豹是生活在森林里的大型猫科动物。",
    "ko": "재규어는 숲에 사는 큰 고양이입니다.",
}


def language(declared, text):
    return language_of(declared, " ".join(tokenize(text)))


@pytest.mark.parametrize("declared", ["", "en"])
@pytest.mark.parametrize("code", TEXTS)
def test_text_decides_when_nothing_or_a_default_is_declared(declared, code):
    assert language(declared, TEXTS[code]) == code


@pytest.mark.parametrize(
    ("declared", "code"), [("pt-BR", "pt"), ("EN_us", "en"), ("nb", "no"), ("German", "de"), ("{{lang}}", ""), ("", "")]
)
def test_declaration_stands_without_evidence(declared, code):
    assert language(declared, "Jaguar XK 1996") == code


def test_language_that_cannot_be_detected_is_believed():
    assert language("gl", TEXTS["pt"]) == "gl"


def test_a_quotation_does_not_change_the_language():
    assert language("en", f"{TEXTS['en']} {TEXTS['fr']}") == "en"
