//! Which of a table's columns no stranger should read, by their names and the table's.

use crate::layers::syntax::{among, pattern};

const SECRET: &str = "password passwd token secret apikey ssn iban otp";
const PERSONAL: &str = "phone mobile telephone address birthday birthdate dob birth passport salary";
const PEOPLE: &str = "profile user member customer client patient student employee subscriber lead guest account \
    applicant order booking reservation appointment registration submission inquiry enquiry message waitlist";
/// These publish how to reach them.
const BUSINESSES: &str = "shop store business company organization organisation vendor supplier restaurant venue \
    location branch office clinic school agency listing directory setting config info site staff team";

/// The name of the column that a definition such as `email text not null` makes, if it can hold such a value.
pub fn defined(definition: &str) -> Option<&str> {
    let parts = pattern!(r#"^\s*"?(\w+)"?\s+"?(\w+)"#).captures(definition)?;
    let is_flag = among(&parts[2], "boolean bool timestamp timestamptz");
    Some(parts.get(1)?.as_str()).filter(|_| !is_flag)
}

pub fn is_personal(table: &str, column: &str) -> bool {
    let noun = table.rsplit('_').next().unwrap_or(table).replace("ies", "y");
    let is_of = |kinds: &str| {
        ["", "s", "es"].iter().filter_map(|end| noun.strip_suffix(end)).any(|one| among(one, kinds))
    };
    let words =
        Vec::from_iter(column.split('_').filter(|word| !among(word, "hash hashed number no encrypted")));
    let is_published =
        words.iter().any(|word| among(word, "public business company support store shop wallet contract"));
    match words[..] {
        _ if is_published => false,
        // On its own, a token is as often a coin's name.
        ["token"] => is_of(PEOPLE) || is_of("session invite invitation token"),
        [.., "api" | "secret" | "private" | "access", "key"] => true,
        [.., "email"] | [.., "email", "address"] => !is_of(BUSINESSES),
        [.., last] => {
            among(last, SECRET) || (is_of(PEOPLE) && (among(last, PERSONAL) || words.contains(&"birth")))
        }
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use super::is_personal;

    #[test]
    fn a_persons_details_are_told_from_a_shops() {
        let personal = [
            ("waitlist", "email"),
            ("customers", "phone_number"),
            ("shops", "api_key"),
            ("logins", "password_hash"),
        ];
        let public =
            [("companies", "email"), ("events", "address"), ("coins", "token"), ("profiles", "email_theme")];
        for (columns, expected) in [(personal, true), (public, false)] {
            for (table, column) in columns {
                assert_eq!(is_personal(table, column), expected, "{table}.{column}");
            }
        }
    }
}
