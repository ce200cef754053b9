//! The common names of rules.

/// Names are in lower case, without blanks or punctuation.
const NAMES: &[(&[&str], &str)] = &[
    (&["life", "conway", "conwayslife", "gameoflife", "conwaysgameoflife"], "B3/S23"),
    (&["2x2"], "B36/S125"),
    (&["34life"], "B34/S34"),
    (&["amoeba"], "B357/S1358"),
    (&["anneal"], "B4678/S35678"),
    (&["assimilation"], "B345/S4567"),
    (&["coagulations"], "B378/S235678"),
    (&["coral"], "B3/S45678"),
    (&["daynight", "dayandnight"], "B3678/S34678"),
    (&["diamoeba"], "B35678/S5678"),
    (&["drylife"], "B37/S23"),
    (&["eightlife"], "B3/S238"),
    (&["fredkin"], "B1357/S02468"),
    (&["gnarl"], "B1/S1"),
    (&["highlife"], "B36/S23"),
    (&["justfriends"], "B2-a/S12"),
    (&["lifewithoutdeath"], "B3/S012345678"),
    (&["livefreeordie"], "B2/S0"),
    (&["longlife"], "B345/S5"),
    (&["maze"], "B3/S12345"),
    (&["mazectric"], "B3/S1234"),
    (&["morley", "move"], "B368/S245"),
    (&["pedestrianlife"], "B38/S23"),
    (&["replicator"], "B1357/S1357"),
    (&["seeds"], "B2/S"),
    (&["serviettes", "persianrug"], "B234/S"),
    (&["stains"], "B3678/S235678"),
    (&["tlife"], "B3/S2-i34q"),
    (&["walledcities"], "B45678/S2345"),
];

/// The spelling of the rule that goes by this name.
pub(super) fn spelling(name: &str) -> Option<&'static str> {
    let name = name.replace(['-', '_', '&', '\'', '\u{2019}'], "").to_ascii_lowercase();
    NAMES.iter().find(|(names, _)| names.contains(&name.as_str())).map(|&(_, spelling)| spelling)
}
