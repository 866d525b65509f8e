//! What merely opening an address may do. Its words only ever make us more careful.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::redact::named::words;
use crate::redact::value::is_random;
use crate::text;

const DESTROYING: &str = "delete del remove destroy erase purge wipe clear cancel unsubscribe unsub optout deactivate \
    revoke loschen loeschen entfernen stornieren kundigen kuendigen abbestellen supprimer annuler desabonner \
    desinscription eliminar borrar cancelar excluir remover apagar elimina cancella annulla verwijder verwijderen usun \
    xoa huy sil hapus удалить 削除 删除";
const ALTERING: &str = "toggle approve reject accept decline confirm verify activate invite complete done publish unpublish \
    like unlike vote upvote downvote follow unfollow ban block add move duplicate reset mark enable disable";
const SIGNING_OUT: &str =
    "logout logoff signout signoff ausloggen abmelden deconnexion cerrarsesion uitloggen dangxuat";
const SHOWING: &str = "edit update new view show detail info preview print download history summary overview about page \
    amp embed feed image photo gallery map profile bearbeiten editar modifier modifica";
const ACCOUNT: &str = "account me profile user member konto profil compte cuenta conta perfil";
/// The query keys whose value says what to do.
const COMMANDS: &str = "action act do op cmd task method aktion accion";
const TOKENS: &str = "token signature sig nonce wpnonce csrf otp hmac secret";
const SERVER_PAGES: &str = "php asp aspx jsp do cgi pl py json";

/// The surest last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    /// It carries a token, or a word that we do not know after a record's id.
    Unknown,
    Alters,
    Destroys,
    SignsOut,
    DeletesAccount,
}

/// What a link or a button says of itself.
#[derive(Debug, Clone, Default)]
pub struct Lead {
    pub label: String,
    /// Whether the page asks "Are you sure?" first.
    pub asks_first: bool,
}

pub(super) struct Address {
    segments: Vec<String>,
    query: Vec<(String, String)>,
    /// Whether its ending is that of a file, which does nothing.
    is_file: bool,
}

impl Address {
    /// What `home` has in its query is how the user opens the site, and is left out.
    pub fn new(url: &Url, home: Option<&Url>) -> Self {
        let path = percent_decode_str(url.path()).decode_utf8_lossy();
        let mut segments = Vec::from_iter(path.split('/').filter(|part| !part.is_empty()).map(str::to_owned));
        let ending = segments
            .last()
            .and_then(|last| last.rsplit_once('.'))
            .map(|(stem, end)| (stem.len(), end.to_lowercase()));
        let ending = ending.filter(|(_, end)| end.len() <= 5 && end.starts_with(char::is_alphabetic));
        if let (Some(last), Some((stem, _))) = (segments.last_mut(), &ending) {
            last.truncate(*stem);
        }
        let is_given = |pair: &(_, _)| home.is_some_and(|home| home.query_pairs().any(|own| own == *pair));
        let query =
            url.query_pairs().filter(|pair| !is_given(pair)).map(|(key, value)| (key.into(), value.into()));
        Self {
            segments,
            query: query.collect(),
            is_file: ending.is_some_and(|(_, end)| !among(&end, SERVER_PAGES)),
        }
    }

    pub fn act(&self, lead: &Lead) -> Option<Act> {
        let is_sign_out = |name: &str| {
            let words = folded_words(name);
            words.len() <= 3 && words.iter().chain([&words.concat()]).any(|word| among(word, SIGNING_OUT))
        };
        let destroys = self.has_verb(DESTROYING);
        let closes = destroys || self.has_verb("close");
        let act = match () {
            () if self.is_file => return None,
            () if self.names().any(is_sign_out) => Act::SignsOut,
            () if closes && self.is_of_account() => Act::DeletesAccount,
            () if !self.names_record()
                && self.segments.last().is_some_and(|last| is_one_of(last, DESTROYING)) =>
            {
                Act::Alters
            }
            () if !self.names_record() && !self.commands().any(|command| is_verb(command, DESTROYING)) => {
                return self.has_token().then_some(Act::Unknown);
            }
            () if destroys => Act::Destroys,
            () if self.has_verb(ALTERING) || lead.asks_first || is_destroying_label(&lead.label) => {
                Act::Alters
            }
            () if self.has_token() || self.has_unknown_action() => Act::Unknown,
            () => return None,
        };
        Some(act)
    }

    /// Whether it is about one account, leaving aside the verb and the id.
    pub fn is_of_account(&self) -> bool {
        let nouns = self.segments.iter().filter(|part| !is_id(part)).flat_map(|part| folded_words(part));
        let mut nouns =
            nouns.filter(|word| !among(word, DESTROYING) && !among(word, "close update change edit save my"));
        nouns
            .next_back()
            .is_some_and(|noun| among(&noun, ACCOUNT) || among(noun.trim_end_matches('s'), ACCOUNT))
    }

    pub fn has_word(&self, listed: &str) -> bool {
        self.segments.iter().flat_map(|part| folded_words(part)).any(|word| among(&word, listed))
    }

    fn commands(&self) -> impl Iterator<Item = &str> {
        self.query.iter().filter(|(key, _)| is_one_of(key, COMMANDS)).map(|(_, value)| value.as_str())
    }

    /// Where a verb can stand.
    fn names(&self) -> impl Iterator<Item = &str> {
        let keys = self.query.iter().map(|(key, _)| key);
        self.segments.iter().chain(keys).map(String::as_str).chain(self.commands())
    }

    fn has_verb(&self, verbs: &str) -> bool {
        self.names().any(|name| is_verb(name, verbs))
    }

    fn names_record(&self) -> bool {
        let is_key = |(key, value): &(String, String)| {
            !is_one_of(key, "page p limit offset v") && (is_id(value) || is_verb(key, DESTROYING))
        };
        self.segments.iter().any(|part| is_id(part)) || self.query.iter().any(is_key) || self.has_token()
    }

    fn has_token(&self) -> bool {
        self.query.iter().any(|(key, value)| {
            let name = folded_words(key);
            let is_cursor = name.iter().any(|word| among(word, "page next continuation"));
            let is_named = name.last().is_some_and(|last| among(last, TOKENS)) && !is_cursor;
            !value.is_empty() && (is_named || (is_one_of(key, "key code hash t") && is_random(value)))
        })
    }

    /// As in /orders/7/erledigen. A plural is a list, several words are a title, and a year is no record.
    fn has_unknown_action(&self) -> bool {
        let is_unknown = |name: &str| {
            name.chars().all(char::is_alphabetic) && !name.ends_with('s') && !is_one_of(name, SHOWING)
        };
        let is_year = |part: &String| part.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
        let follows_id = matches!(&self.segments[..], [.., _, id, last] if is_id(id) && is_unknown(last));
        (follows_id && !self.segments.iter().any(is_year)) || self.commands().any(is_unknown)
    }
}

fn is_id(part: &str) -> bool {
    (!part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit())) || is_random(part)
}

/// The verb alone, or with one word beside it: `delete`, `deleteItem`, `item_delete`, `add-to-cart`.
fn is_verb(name: &str, verbs: &str) -> bool {
    let mut words = folded_words(name);
    words.retain(|word| !among(word, "to from my"));
    words.len() <= 2 && words.iter().any(|word| among(word, verbs))
}

/// "Cancel" mostly leads back from a form.
fn is_destroying_label(label: &str) -> bool {
    is_verb(label, DESTROYING) && !is_one_of(label, "cancel cancelar annuler annulla huy clear")
}

fn is_one_of(name: &str, listed: &str) -> bool {
    among(&folded_words(name).concat(), listed)
}

fn folded_words(name: &str) -> Vec<String> {
    words(name).iter().map(|word| text::without_accents(word)).collect()
}

fn among(word: &str, listed: &str) -> bool {
    listed.split(' ').any(|one| one == word)
}

#[cfg(test)]
mod tests {
    use super::{Act::*, *};

    fn act(path: &str, label: &str) -> Option<Act> {
        let home = Url::parse("https://shop.example/?share_token=open").unwrap();
        Address::new(&home.join(path).unwrap(), Some(&home))
            .act(&Lead { label: label.to_owned(), asks_first: false })
    }

    #[test]
    fn an_action_is_told_from_a_page() {
        for (path, expected) in [
            ("/loans/41/cancel", Some(Destroys)),
            ("/removeLoan.php?id=41", Some(Destroys)),
            ("/loans?action=delete&name=rake", Some(Destroys)),
            ("/leihen/41/löschen", Some(Destroys)),
            ("/optout?token=abc", Some(Destroys)),
            ("/basket/clear", Some(Alters)),
            ("/toggle/41", Some(Alters)),
            ("/?add-to-cart=41", Some(Alters)),
            ("/leihen/41/erledigt", Some(Unknown)),
            ("/letter?token=abc", Some(Unknown)),
            ("/sign-out", Some(SignsOut)),
            ("/?action=logout", Some(SignsOut)),
            ("/account/close", Some(DeletesAccount)),
            ("/delete-my-account", Some(DeletesAccount)),
        ] {
            assert_eq!(act(path, ""), expected, "{path}");
        }
        for page in [
            "/loans/41",
            "/loans/41/edit",
            "/members/41/loans",
            "/tools/41/garden-rake",
            "/blog/2025/06/rakes",
            "/blog/how-to-delete-a-loan",
            "/cancellation-policy",
            "/docs/delete.html",
            "/icons/41/delete.svg",
            "/search?q=delete&page=2",
            "/loans?page_token=k3Xv9Qm2Lp7Zt4Rw8Bn1",
            "/about?share_token=open",
            "/catalog-outline",
        ] {
            assert_eq!(act(page, ""), None, "{page}");
        }
    }

    #[test]
    fn a_label_speaks_for_an_address_that_names_a_record() {
        assert_eq!(act("/d/41", "Löschen"), Some(Alters));
        assert_eq!(act("/loans/41", "Cancel"), None);
        assert_eq!(act("/help", "Remove stains"), None);
    }
}
