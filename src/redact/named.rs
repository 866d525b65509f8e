//! Values written beside a name that says they are secret.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SecretClass {
    /// A person chooses it, so it may look like anything.
    Password,
    /// It signs or encrypts, and works whatever its value.
    Secret,
    /// A provider issues it, so a real one is random.
    Key,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AssignmentForm {
    /// `name = "value"`, `name: "value"` and the like.
    Assigned,
    /// `name || "value"`, or the default of an environment read.
    Fallback,
    Compared,
    /// Without quotes, as in .env, YAML and addresses.
    Bare,
}

#[derive(Debug, Clone)]
pub struct NamedValue<'a> {
    pub name: &'a str,
    pub class: SecretClass,
    pub form: AssignmentForm,
    pub value: &'a str,
    pub range: Range<usize>,
}

impl NamedValue<'_> {
    pub fn needs_mask(&self) -> bool {
        let Self { value, form, class, .. } = *self;
        match class {
            _ if value::is_random(value) => form != AssignmentForm::Bare || !value.contains(['(', '[']),
            SecretClass::Key => false,
            _ if form == AssignmentForm::Bare => {
                self.is_setting() && !self.is_label() && !value::is_placeholder(value)
            }
            SecretClass::Secret if form == AssignmentForm::Fallback || self.signs() => {
                !value::is_reference(value)
            }
            _ => !self.is_label() && !value::is_reference(value),
        }
    }

    /// Whether it is a secret that the app chooses for itself, to sign sessions with.
    pub fn signs(&self) -> bool {
        let own = [
            "jwt",
            "jwtsecret",
            "secretkey",
            "session",
            "signing",
            "cookie",
            "token",
            "auth",
            "nextauth",
            "encryption",
            "app",
        ];
        let words = words(self.name);
        let mut telling = words.iter().filter(|word| !["secret", "key"].contains(&word.as_str())).peekable();
        let is_own = telling.peek().is_none() || telling.any(|word| own.contains(&word.as_str()));
        let is_phrase = self.value.matches(' ').count() > 2
            || self.value.starts_with(char::is_uppercase) && self.value.contains(' ');
        self.class == SecretClass::Secret && is_own && self.value.len() >= 3 && !is_phrase
    }

    /// Whether the value is text about a password rather than a password: a label, a route, a field's name.
    pub fn is_label(&self) -> bool {
        let value = self.value;
        let wordy = value.chars().all(|c| c.is_alphabetic() || "_-.:/".contains(c));
        let about_itself =
            wordy && words(value).iter().any(|word| ["password", "pass", "pwd"].contains(&&**word));
        value.len() < 4
            || (value.contains(' ') && !self.is_app_password())
            || value.starts_with(['/', '.', '#', '+', ',', ')'])
            || value.contains("://")
            || !value.is_ascii()
            || value.contains("\\u")
            || (about_itself && self.form != AssignmentForm::Compared && self.class == SecretClass::Password)
            || ["string", "true", "false", "null", "none", "text", "undefined", "required", "hashed"]
                .contains(&&*value.to_ascii_lowercase())
    }

    /// Google shows a mail password as four groups of four letters.
    pub fn is_app_password(&self) -> bool {
        let group = |group: &str| group.len() == 4 && group.bytes().all(|byte| byte.is_ascii_lowercase());
        self.value.len() == 19 && self.value.split(' ').all(group)
    }

    /// Whether a bare value is a setting's rather than an expression in code.
    fn is_setting(&self) -> bool {
        let shouted = !self.name.contains(char::is_lowercase);
        !self.value.contains(['(', '[', '.'])
            && (shouted
                || value::is_distinctive(self.value)
                    && self.value.contains(|c: char| !c.is_alphabetic() && c != '_'))
    }
}

/// The lower-case words of a name in any convention.
pub fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let letters: Vec<char> = name.chars().collect();
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| letters[index]);
        let ends_capitals = before.is_some_and(char::is_uppercase)
            && letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic()
            || (letter.is_uppercase() && (before.is_some_and(char::is_lowercase) || ends_capitals))
        {
            words.push(String::new());
        }
        if let (true, Some(word)) = (letter.is_alphabetic(), words.last_mut()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// What a name says of its value. The last word decides: `passwordLabel` holds a label.
pub fn class_of(name: &str) -> Option<SecretClass> {
    let words = words(name);
    let mut words = words.iter().map(String::as_str).rev();
    let last = words.find(|word| !["value", "base", "prod", "live", "string"].contains(word))?;
    let before = words.next().unwrap_or_default();
    match last {
        "pass" | "pw" | "pwd" | "passwd" | "passphrase" | "passcode" | "dbpass" => {
            Some(SecretClass::Password)
        }
        _ if last.ends_with("password") => Some(SecretClass::Password),
        "secret" | "secretkey" | "jwtsecret" => Some(SecretClass::Secret),
        "key" if ["secret", "jwt", "signing", "encryption", "session"].contains(&before) => {
            Some(SecretClass::Secret)
        }
        "key" | "apikey" | "accesskey" | "token" | "authtoken" | "accesstoken" | "appid" => {
            Some(SecretClass::Key)
        }
        _ => None,
    }
}

/// Every value beside a telling name, labels and placeholders included.
pub fn find(text: &str) -> impl Iterator<Item = NamedValue<'_>> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let words = "pass|Pass|PASS|pw|Pw|PW|ecret|ECRET|key|Key|KEY|oken|OKEN|appid|APPID";
        Regex::new(words).expect("valid pattern")
    });
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let bytes = text.as_bytes();
    let mut done = 0;
    let beside_names = WORD.find_iter(text).filter_map(move |word| {
        if word.start() < done {
            return None;
        }
        let start = word.start() - bytes[done..word.start()].iter().rev().take_while(in_name).count();
        done = word.end() + bytes[word.end()..].iter().take_while(in_name).count();
        let (form, range) = value_after(text, start, done).filter(|_| done - start <= 80)?;
        let name = &text[start..done];
        Some(NamedValue { name, class: class_of(name)?, form, value: &text[range.clone()], range })
    });
    beside_names.chain(in_calls(text))
}

/// Values that a well-known call takes as its secret, under that call's name.
fn in_calls(text: &str) -> impl Iterator<Item = NamedValue<'_>> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        let argument = r"(?:[^,(){}\n]|\{[^{}]{0,300}\}|\([^()\n]{0,80}\))+,[ \t\r\n]*";
        let signing = format!(r"(jwt\.(?:sign|verify|encode|decode))\([ \t\r\n]*{argument}");
        let connecting = format!(r"(mysqli_connect|mysql_connect|new mysqli|new PDO)\({argument}{argument}");
        let mailing = format!(r"((?:smtp|server)\.login)\({argument}");
        Regex::new(&format!(r#"(?:{signing}|{connecting}|{mailing})["']([^"'\r\n]+)["']"#))
            .expect("valid pattern")
    });
    CALL.captures_iter(text).filter_map(|call| {
        let (name, value) = (call.get(1).or(call.get(2)).or(call.get(3))?.as_str(), call.get(4)?);
        let class = if call.get(1).is_some() { SecretClass::Secret } else { SecretClass::Password };
        Some(NamedValue {
            name,
            class,
            form: AssignmentForm::Assigned,
            value: value.as_str(),
            range: value.range(),
        })
    })
}

fn value_after(text: &str, name_start: usize, name_end: usize) -> Option<(AssignmentForm, Range<usize>)> {
    static OPERATOR: LazyLock<Regex> = LazyLock::new(|| {
        let closing = r#"["'`]?[\])]?(?:\.value|\.trim\(\)|!)*"#;
        let typed = r"(?::[ \t]*(?:string|str)[ \t]*)?=";
        Regex::new(&format!(r"^{closing}[ \t]*(===?|!==?|\|\||\?\?|\?:|or |=>|:=|:-|{typed}|:|,)[ \t]*"))
            .expect("valid pattern")
    });
    let window = &text[name_end..text.floor_char_boundary(name_end + 600)];
    if !window.starts_with(['"', '\'', '`', ']', ')', '.', '!', ' ', '\t', '=', ':', '|', '?']) {
        return None;
    }
    let lead = OPERATOR.find(window)?.as_str();
    let operator = lead.trim_end();
    let rest = &window[lead.len()..];
    let ends = |endings: &[&str]| endings.iter().any(|ending| operator.ends_with(ending));
    let form = if ends(&["==", "!="]) {
        AssignmentForm::Compared
    } else if ends(&["||", "??", "?:", "or", ":-"]) {
        AssignmentForm::Fallback
    } else if ends(&[","]) {
        // Past a closing bracket, the comma is an outer call's.
        second_argument(&text[..name_start]).filter(|_| !lead.contains([')', ']']))?
    } else {
        AssignmentForm::Assigned
    };
    // A formatter moves a long value to the next line.
    let next_line = rest.trim_start();
    let opening = next_line.strip_prefix(['b', 'r']).unwrap_or(next_line);
    let closes_name = !lead.starts_with(['"', '\'', '`']) && rest.len() == opening.len() && lead.len() == 1;
    let inside_string = closes_name && text[..name_start].ends_with(['?', '&']);
    if let Some(quote) = opening.chars().next().filter(|c| "\"'`".contains(*c) && !inside_string) {
        let start = name_end + window.len() - opening.len() + 1;
        let length =
            opening[1..].find([quote, '\n', '\r']).filter(|at| opening[1 + at..].starts_with(quote))?;
        return (length > 0).then_some((form, start..start + length));
    }
    let length = rest.find(|c: char| c.is_whitespace() || "\"'`&,;<>})\\".contains(c)).unwrap_or(rest.len());
    let start = name_end + lead.len();
    (length > 0 && (form == AssignmentForm::Assigned || ends(&[":-"])))
        .then_some((AssignmentForm::Bare, start..start + length))
}

/// In `define("NAME", value)` and `getenv("NAME", value)` a comma joins a name to its value.
fn second_argument(before: &str) -> Option<AssignmentForm> {
    let call = before.strip_suffix(['"', '\''])?.trim_end().strip_suffix('(')?;
    let reads = ["getenv", "environ.get", "env", "config", "env.str", "config.get", "setdefault"];
    match call {
        _ if call.ends_with("define") => Some(AssignmentForm::Assigned),
        _ if reads.iter().any(|read| call.ends_with(read)) => Some(AssignmentForm::Fallback),
        _ => None,
    }
}
