import pytest
from hard_cases.samples import ARMY, COLONIES, OFFICES, PACK, reading, verdict
from hypothesis import given, settings
from hypothesis import strategies as st

from groundrules.packs.hard_cases.functions import index_hierarchy, locate, read_path
from groundrules.packs.hard_cases.path_reader.reading import read_text

FULL = "regiment 3, battalion 2, company E"


def table(text):
    """Rows of `text; text => reading`."""
    rows = [line.split("=>") for line in text.strip().splitlines()]
    return [(each.strip(), expected.strip()) for texts, expected in rows for each in texts.split(" ; ")]


@pytest.mark.parametrize(
    ("text", "expected"),
    table(f"""
    Regiment 3 ; 3rd Regt ; 3d Rgt. ; 3D REGT ; REGT.3 ; regt:03 ; Regt #3 ; Regiment No. 3 ; Regt-3 => regiment 3
    Third Regiment ; Regiment Three ; III Regt ; 3rdRegt ; 3dRegt ; 3REGT ; Reg't 3 ; Regt (3) => regiment 3
    Ｒｅｇｔ　３ ; regiment=3 ; 3-Regt ; 3. Regiment ; 3ʳᵈ Regt ; 3 rd Regt ; Regiment 3rd => regiment 3
    3rd Infantry Regiment ; 3rd Parachute Inf. Regt. ; 3rd Inf ; 3INF ; 3 Inf Regt ; 3rd Mar => regiment 3
    3rd Rgmnt ; Regim. 3 ; 3rd Regement ; 3rd Regimnet => regiment 3
    506th PIR ; Five Hundred and Sixth Regiment => regiment 506
    Twenty-third Regiment => regiment 23
    3d Bn ; 3rd Batallion ; 3rd Btln ; Battn. 3 ; 3rd Infantry Battalion => battalion 3
    I Bn ; 1st Bn ; 1st Infantry Bn => battalion 1
    Co. E ; E Co ; Coy "E" ; 'E' Company ; co e ; e co ; CoE ; Easy Company ; Pvt Ray E Co ; E. Co. => company E
    Co I => company I
    91st Bomb Group ; 91BG ; 91st Group ; bomb_group 91 ; 91st Bomb Gp => bomb_group 91
    Co E 2nd Bn 3rd Regt ; 3 Regt 2 Bn E Co ; Regt 3 Bn 2 Co E ; E Co 2 Bn 3 Regt ; 3rd Regt Co E Bn 2 => {FULL}
    E Co., 2d Bn., 3d Inf. ; Company E of the 2nd Battalion of the 3rd Regiment ; 3Regt2BnECo ; REGT3BN2COE => {FULL}
    E/2/3 ; 3/2/E ; E-2-3 ; E / 2 / 3 ; e/2/3 ; E2-3 ; E.2.3 ; E\\2\\3 ; E/II/3 ; E/2nd/3rd ; E–2–3 => {FULL}
    Co E/2/3 ; E/2/3rd Regt ; 3INF/2/E ; 3 Regt 2/E ; Co E, 2/3 Inf ; 3rd Regt, 2nd Bn, E => {FULL}
    E216INF ; E/2/16 ; E 2 16 ; E, 2-16 => regiment 16, battalion 2, company E
    9/E => regiment 9, company E
    Regiment, 3 ; Smith,Regt,3 ; Regt|3 ; Regt/3 ; 3rd, Regt ; HQ Co, 3rd Regt ; Regt, 3, Co, A. Ray => regiment 3
    Ray,Regt,3,Bn,2,Co,E ; Regt/3/Bn/2/Co/E ; 3 Regt, 2 Bn, E Co ; HQ Co, E/2/3 ; Co, E, 2, Bn, 3rd Regt => {FULL}
    3rd ; Smith, 3rd ; Smith 3 ; smith 3 ; 3rd Sgt Smith ; Smith, Third => regiment|battalion 3
    """),
)
def test_the_ways_to_write_a_path(text, expected):
    assert reading(ARMY, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    table(f"""
    John A. Smith ; Smith, John A ; A. B. Smith ; SMITH J A ; Smith, C.O. ; A Smith ; D'Angelo ; McCoy A. =>
    1st Lt Smith ; 2d Lt. Smith ; 2LT SMITH ; T/5 Smith ; S/Sgt Smith ; Private First Class ; John Smith III =>
    3 March 1944 ; March 3rd ; 3/1/44 ; 1944-03-01 ; 1.3.1944 ; 3:16 ; 1.5 ; age 23 ; wounded 2 times ; 1. Smith =>
    left the regiment, 3 men wounded ; Qty 3 ; Size 2 ; Smith, HQ Co, A. Ray =>
    3 Mar 44 ; 3rd March 1944 ; 1st Div ; on the 25th =>
    ASN 36123456 ; O-123456 ; S02-18 ; Deck5 ; N/A ; 3rd Platoon ; 3rd Army ; 29th Infantry Division ; Bain A. =>
    a company clerk ; sent to a battalion ; John A. Company unknown ; Regiment unknown ; first seen in Italy =>
    Smith, A. 3rd Regt ; 3rd Regt A. Smith ; Smith A Regt 3 ; Regiment 3 March 1944 ; HQ Co 3rd Regt => regiment 3
    3rd Regt (1 of 2) ; 3rd Regt p. 2 ; #1 Smith 3rd Regt ; Pvt 1cl Ray Regt 3 => regiment 3
    36123456 Regiment 3 ; Regiment 3, 2nd Lt Smith ; Smith 3rd Regt 1st Platoon ; Regt 3 Co ? Bn ? => regiment 3
    Smith, John A Co E ; Smith, A. Co. E ; BAKER CO E ; John Smith III Company E ; Co E 1st Sgt Ray => company E
    Smith, John A. E/2/3 ; Smith, John A/E/2/3 ; E/2/3 H ; E/2/3, 4, G ; 3/2/E 1st Lt Ray ; Ray/E/2/3/G => {FULL}
    Co E Regt 3 Bn 2 Lt Smith ; 3/2/E Sgt Smith ; E/2/3 Sgt Smith ; E/2/3 on 1/3/44 => {FULL}
    """),
)
def test_what_is_no_part_of_a_path(text, expected):
    assert reading(ARMY, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
    Regiment 99 ; Smith Regiment 99 Bn 2 => ? Regiment 99
    99th Regt => ? 99th Regt
    Smith 99th => ? 99th
    Co Z ; Co Z, 3rd Regt => ? Co Z
    Regiment B => ? Regiment B
    E/2/99 ; E/99 ; 2/99 => ? 99
    Z/2/3 => ? Z
    """),
)
def test_designators_that_no_component_has(text, expected):
    assert reading(ARMY, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
    Sector Alpha ; alpha sector ; Sec. ALPHA ; Alpha => sector Alpha
    Kestrel => fleet|colony Kestrel
    Kestrel Fleet ; Flt Kestrel ; Amber Smith, Fleet Kestrel ; Fleet Kestrel Admiral Ray => fleet Kestrel
    Alpha/Kestrel/7/A ; A-7-Kestrel-Alpha => sector Alpha, fleet Kestrel, squadron 7, wing A
    Sector Alpha Kestrel Fleet 7th Sqdn Wing A => sector Alpha, fleet Kestrel, squadron 7, wing A
    Op. Deep Forge ; deep-forge => operation Deep Forge
    Fac 12, Crew C => facility 12, crew C
    Fleet Zephyr => ? Fleet Zephyr
    Sector Unknown ; The light was amber ; fleet transfer =>
    """),
)
def test_designators_that_are_names(text, expected):
    assert reading(COLONIES, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
    3rd floor ; Fl. 3 ; Level 3 ; 3. Etage ; third floor ; 3階 => floor 3
    Room 3D ; rm 3d ; 3D ; Rm. 3-D => room 3D
    Room B12 ; B-12 => room B-12
    Room 2.1 => room 2.1
    North Bldg, Flr 3, Rm 3A ; North/3/3A ; North Building Floor 3 Room 3A => building North, floor 3, room 3A
    HAUS SÜD => building Süd
    Floor -1 ; level: -1 => floor -1
    Floor-1 => floor 1
    Room 9Z => ? Room 9Z
    """),
)
def test_another_field(text, expected):
    assert reading(OFFICES, text) == expected


@pytest.mark.parametrize("term", ["101st", "101AB", "101 ABN DIV", "101st Airborne Division", "One Hundred First"])
def test_a_term_settles_the_component(term):
    assert verdict("Ray, 3rd Regt, Airborne") == ("collision_position", ["82nd", "101st"])
    assert verdict(f"Ray, 3rd Regt, {term}") is None
    assert reading(ARMY, f"Ray, 3rd Regt, {term}") == "regiment 3"


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("E/2/3/2ID", ["2nd"]),
        ("Co E 2nd I.D.", ["2nd"]),
        ("HQ Co 2nd ID", ["2nd"]),
        ("Bn 1, 1st Infantry", ["1st"]),
        ("1st Infantry Battalion", ["1st", "2nd"]),
        ("3rd Airborne Regiment", ["82nd", "101st"]),
        ("Airborneman, 3rd Regt", ["1st", "2nd", "82nd", "101st"]),
        ("3rd Regt, page 101", ["1st", "2nd", "82nd", "101st"]),
        ("Sqn 1 of the 8th", ["8th"]),
        ("101st A/1/3", ["101st"]),
    ],
)
def test_terms_beside_designators(text, candidates):
    index = index_hierarchy(ARMY, PACK.params["notation"])
    assert locate(index, [read_path(index, text)])["candidates"] == candidates


def with_digits(most):
    return {**PACK.params["path_reading"], "digits": {"short": most, "chained": most, "fused": 7}}


@pytest.mark.parametrize(("most", "unknown"), [(1, ()), (5, ()), (6, ("123456",)), (14, ("123456",))])
def test_the_param_says_how_long_a_serial_number_is(most, unknown):
    index = index_hierarchy(ARMY, PACK.params["notation"], with_digits(most))
    assert read_path(index, "Smith A/1/123456").unknown == unknown


WORDS = "Co Regt Bn 3 3rd 99 A a I 101st ID Lt March No and hundred twenty first inf Smith ray QUIST 123456 Fleet Forge"
PIECES = [*WORDS.split(), *"é٣²,./-'_\n   "]
INDEXES = [index_hierarchy(hierarchy, PACK.params["notation"]) for hierarchy in (ARMY, COLONIES, OFFICES)]
INDEXES += [index_hierarchy(ARMY, PACK.params["notation"], with_digits(most)) for most in (0, 14)]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_can_be_read_and_masking_its_names_changes_nothing(text):
    for index in INDEXES:
        assert read_path(index, text) == read_text(index.lexicon, text)
        assert locate(index, [read_path(index, text)])["paths"] == 1
