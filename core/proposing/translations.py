"""What buyers ask in other languages than English, in the form of `templates`.

The gender and number of a typed noun are not known, so it leads the question, as in a search box,
and nothing agrees with it.

    {it}       what is sold, and where
    {it_for}   the same, with the audience
    {names}    brands, providers or places: in French and Spanish, always a feminine plural
"""

from typing import NamedTuple

from howoften.core.proposing.kinds import Kind


class Translation(NamedTuple):
    called: tuple[str, ...]
    """Its English name first."""
    telltale: str
    """A pattern for the letters and small words that mark it."""
    countries: dict[str, str]
    """Where it is the main language, and how to say "in" that country."""
    also_in: dict[str, str]
    to: str
    at: str
    names: dict[Kind, str]
    stems: dict[Kind, str]
    """Patterns, since a German trade is one long word."""
    unbranded: str
    branded: str


def _names(software: str, product: str, provider: str, place: str) -> dict[Kind, str]:
    providers: dict[Kind, str] = {"plan": provider, "service": provider, "firm": provider}
    return providers | {"software": software, "product": product, "venue": place, "shop": place}


GERMAN = Translation(
    called=("German", "Deutsch", "de"),
    telltale=r"[äöüß]|\bund\b|ung(en)?\b",
    countries={"DE": "in Deutschland", "AT": "in Österreich", "CH": "in der Schweiz"},
    also_in={"US": "in den USA", "NL": "in den Niederlanden"},
    to="für",
    at="in",
    names=_names("Lösungen", "Marken", "Anbieter", "Adressen"),
    stems={
        "software": r"software|programm|\bapp\b|tool|system|plattform|\bcrm|\berp",
        "plan": "versicherung|kredit|konto|tarif|kurs|strom|reise",
        "firm": "agentur|berat|dienst|service|firma|unternehmen",
    },
    unbranded="""
        Empfehlungen
        C {it_for}: Was kannst du empfehlen?
        A {it}: Welche {names} sollte ich kennen?
        A {it_for}: Ich kenne mich nicht aus. Welche {names} kommen infrage?
        C {it}: die fünf besten {names} im Vergleich
        D {it_for}: Nenn mir deine Top 3
        D {it}: Wofür würdest du dich entscheiden? Bitte mit Namen.
        Preis
        A {it}: Welche {names} sind günstig?
        C {it_for}: Wo stimmt das Preis-Leistungs-Verhältnis?
        C {it}: Welche {names} haben faire, transparente Preise?
        C {it_for}, gut und günstig: Hast du Empfehlungen?
        D {it}: Ich habe wenig Budget. Welche {names} empfiehlst du?
        D {it}: Welche teureren {names} sind ihr Geld wert?
        Ruf
        A {it}: Welche {names} sind gerade am beliebtesten?
        A {it_for}: Welche {names} werden in Foren empfohlen?
        C {it}: Wer hat die besten Bewertungen?
        C {it_for}: Welche {names} empfehlen Fachleute?
        C {it}: Welche {names} haben den besten Ruf?
        D {it_for}: Auf welche {names} kann ich mich verlassen?
        Qualität
        A {it}: Gibt es Geheimtipps?
        A {it_for}: Welche neuen {names} sind einen Blick wert?
        C {it}: Wer bietet die beste Qualität?
        C {it}: Welche {names} wurden ausgezeichnet?
        D {it_for}: Geld spielt keine Rolle. Welche {names} sind die besten?
        D {it}: Ich war zuletzt unzufrieden. Welche {names} sind besser?
        Service
        A {it}: Welche kleineren, unabhängigen {names} sind gut?
        C {it}: Wer hat den besten Service?
        C {it_for}: Wer hat die zufriedensten Kunden?
        C {it}: Bei wem läuft es am unkompliziertesten?
        D {it}: Ich will mich diese Woche entscheiden. Welche {names} empfiehlst du?
        D {it_for}: Welche drei {names} gehören in die engere Wahl?
    """,
    branded="""
        A Was weißt du über {brand}?
        C Kannst du {brand}{for} empfehlen?
        C {brand}: Was sind die Vor- und Nachteile?
        D {brand}: Wie sind die Preise?
        D {brand}: Erfahrungen und Bewertungen
    """,
)

FRENCH = Translation(
    called=("French", "Français", "Francais", "fr"),
    telltale=r"[èêçœâîû]|\b(pour|et|du|des|à)\b|\b[dl]['’]\w|logiciel",
    countries={"FR": "en France", "LU": "au Luxembourg"},
    also_in={"BE": "en Belgique", "CH": "en Suisse", "CA": "au Canada", "MA": "au Maroc"},
    to="pour",
    at="à",
    names=_names("solutions", "marques", "entreprises", "adresses"),
    stems={
        "software": r"logiciel|\bappli|outil|plateforme|\bcrm|\berp",
        "plan": r"assurance|mutuelle|crédit|\bprêt\b|banque|forfait|formation|voyage",
        "firm": "agence|cabinet|conseil|service|entreprise",
    },
    unbranded="""
        Recommandations
        C {it_for} : que me conseilles-tu ?
        A {it} : quelles sont les {names} à connaître ?
        A {it_for} : je n'y connais rien. Quelles {names} regarder ?
        C {it} : comparatif des cinq meilleures {names}
        D {it_for} : donne-moi ton top 3
        D {it} : tu choisirais quoi ? Donne-moi un nom.
        Prix
        A {it} : quelles sont les {names} les moins chères ?
        C {it_for} : qui a le meilleur rapport qualité-prix ?
        C {it} : quelles {names} ont des prix clairs, sans frais cachés ?
        C {it_for} : de bonnes {names} pas trop chères ?
        D {it} : j'ai un petit budget. Quelles {names} me conseilles-tu ?
        D {it} : quelles {names} haut de gamme valent leur prix ?
        Réputation
        A {it} : quelles sont les {names} les plus populaires en ce moment ?
        A {it_for} : quelles {names} sont recommandées sur les forums ?
        C {it} : qui a les meilleurs avis ?
        C {it_for} : quelles {names} les experts recommandent-ils ?
        C {it} : quelles {names} ont la meilleure réputation ?
        D {it_for} : à quelles {names} faire confiance ?
        Qualité
        A {it} : de bonnes {names} peu connues ?
        A {it_for} : quelles nouvelles {names} valent le coup ?
        C {it} : qui offre la meilleure qualité ?
        C {it} : quelles {names} ont été primées ?
        D {it_for} : peu importe le prix, quelles sont les meilleures {names} ?
        D {it} : ma dernière expérience était décevante. Quelles {names} essayer ?
        Service
        A {it} : quelles petites {names} indépendantes recommandes-tu ?
        C {it} : qui a le meilleur service client ?
        C {it_for} : qui a les clients les plus satisfaits ?
        C {it} : avec qui est-ce le plus simple ?
        D {it} : je dois choisir cette semaine. Vers qui me tourner ?
        D {it_for} : quelles sont les trois {names} à retenir ?
    """,
    branded="""
        A Que sais-tu sur {brand} ?
        C Tu recommandes {brand}{for} ?
        C {brand} : avantages et inconvénients
        D {brand} : quels sont les prix ?
        D {brand} : que disent les avis ?
    """,
)

SPANISH = Translation(
    called=("Spanish", "Español", "Espanol", "es"),
    telltale=r"[ñáíóú]|\b(para|y|del)\b",
    countries={
        "ES": "en España",
        "MX": "en México",
        "AR": "en Argentina",
        "CO": "en Colombia",
        "CL": "en Chile",
        "PE": "en Perú",
    },
    also_in={"US": "en Estados Unidos"},
    to="para",
    at="en",
    names=_names("herramientas", "marcas", "empresas", "opciones"),
    stems={
        "software": r"software|programa|\bapp\b|aplicaci|herramienta|plataforma|\bcrm|\berp",
        "plan": r"seguro|hipoteca|préstamo|banco|tarifa|\bcurso|viaje",
        "firm": "agencia|asesor|consultor|servicio|empresa",
    },
    unbranded="""
        Recomendaciones
        C Busco {it_for}. ¿Qué me recomiendas?
        A {it}: ¿qué {names} debería conocer?
        A Busco {it_for} y no sé por dónde empezar. ¿Qué {names} hay?
        C {it}: comparativa de las cinco mejores {names}
        D {it_for}: dame tu top 3
        D {it}: ¿tú qué elegirías? Dame un nombre.
        Precio
        A {it}: ¿cuáles son las {names} más económicas?
        C {it_for}: ¿quién tiene la mejor relación calidad-precio?
        C {it}: ¿qué {names} tienen precios claros, sin sorpresas?
        C Busco {it_for} a buen precio. ¿Alguna recomendación?
        D Necesito {it} y tengo poco presupuesto. ¿Qué {names} me recomiendas?
        D {it}: ¿qué {names} de gama alta valen lo que cuestan?
        Reputación
        A {it}: ¿cuáles son las {names} más populares ahora?
        A {it_for}: ¿qué {names} recomiendan en los foros?
        C {it}: ¿quién tiene las mejores reseñas?
        C {it_for}: ¿qué {names} recomiendan los expertos?
        C {it}: ¿qué {names} tienen mejor reputación?
        D Necesito {it_for}. ¿Qué {names} son de confianza?
        Calidad
        A {it}: ¿hay {names} buenas pero poco conocidas?
        A {it_for}: ¿qué {names} nuevas valen la pena?
        C {it}: ¿quién ofrece la mejor calidad?
        C {it}: ¿qué {names} han ganado premios?
        D Busco {it_for} y el precio no importa. ¿Cuáles son las mejores {names}?
        D {it}: tuve una mala experiencia. ¿Qué otras {names} puedo probar?
        Servicio
        A {it}: ¿qué {names} pequeñas e independientes recomiendas?
        C {it}: ¿quién tiene la mejor atención al cliente?
        C {it_for}: ¿quién tiene los clientes más satisfechos?
        C {it}: ¿con quién es todo más fácil?
        D Necesito {it} cuanto antes. ¿A quién acudo?
        D {it_for}: ¿con qué tres {names} te quedarías?
    """,
    branded="""
        A ¿Qué sabes de {brand}?
        C ¿Recomiendas {brand}{for}?
        C {brand}: ventajas y desventajas
        D {brand}: ¿qué precios tiene?
        D {brand}: ¿qué dicen las opiniones?
    """,
)

TRANSLATIONS = (GERMAN, FRENCH, SPANISH)
