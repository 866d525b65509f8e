//! Sound and score, in a plan for a game.

use super::sentence::{Sentence, SentenceRole};
use crate::layers::conformance::claim::Claim;
use crate::layers::conformance::language::Terms;

pub static GAME: Terms = Terms::new(
    "game, games, gameplay, arcade, clicker, player, sound effects, plays a sound, score increases, score goes up, \
     increases the score, raises the score, trò chơi, người chơi, hiệu ứng âm thanh",
);

static SOUND: Terms = Terms::new(
    "sound, sounds, sound effect, sound effects, sfx, audio, music, background music, beep, beeps, chime, \
     âm thanh, hiệu ứng âm thanh, nhạc, nhạc nền, tiếng động, phát tiếng, có tiếng",
);
static NO_SOUND: Terms =
    Terms::new("sounds good, sounds great, sounds fun, sound design, audio description, music theme");
static SWITCH: Terms = Terms::new("mute, muted, toggle, volume, off, setting, settings, tắt, âm lượng");
static SCORE: Terms = Terms::new(
    "score, scoring, scoreboard, điểm số, số điểm, tính điểm, ghi điểm, cộng điểm, tăng điểm, điểm tăng, bảng điểm",
);
static NO_SCORE: Terms =
    Terms::new("high score, best score, credit score, lighthouse score, final score, điểm số cao nhất");
static MOVES: Terms = Terms::new(
    "goes up, go up, increase, increases, increasing, increments, rises, rise, raises, grows, changes, update, updates, \
     counts, counter, keeps, keep, tracks, track, shows, show, shown, displays, displayed, visible, adds, live, \
     tăng, tăng lên, cập nhật, hiển thị, tính điểm, cộng điểm",
);
static PLAYING: Terms = Terms::new(
    "game, player, play, plays, playing, played, makes, hear, hears, heard, audible, as, when, while, during, \
     screen, scores, points, trò chơi, người chơi, chơi, phát, khi, màn hình",
);

/// `is_game` tells whether the plan as a whole speaks of a game.
pub fn read(sentence: &mut Sentence, is_game: bool) {
    let tokens = sentence.tokens;
    let sound = sentence.open(&SOUND).into_iter().next().filter(|_| !NO_SOUND.any(tokens));
    let lookalikes = NO_SCORE.all(tokens);
    let score = sentence
        .open(&SCORE)
        .into_iter()
        .find(|at| !lookalikes.iter().any(|phrase| phrase.contains(&at.start)));
    let terms: Vec<_> =
        [&SOUND, &SCORE, &MOVES, &PLAYING].into_iter().flat_map(|terms| terms.all(tokens)).collect();
    let says_nothing_else = sentence.unread().iter().all(|at| terms.iter().any(|term| term.contains(at)));
    if !(is_game || says_nothing_else) || (sound.is_none() && score.is_none()) {
        return;
    }
    // "A sound plays when you score" is about the sound.
    let is_verb = |start: usize| {
        start > 0 && matches!(tokens[start - 1].text.as_str(), "you" | "to" | "they" | "players" | "khi")
    };
    if let Some(phrase) = score.filter(|phrase| !is_verb(phrase.start)) {
        let role = if MOVES.any(tokens) { SentenceRole::Introduced } else { sentence.role(&phrase) };
        sentence.claim(Claim::Score, phrase, role);
    }
    if let Some(phrase) = sound {
        let role = if SWITCH.any(tokens) { SentenceRole::Mentioned } else { SentenceRole::Introduced };
        sentence.claim(Claim::Sound, phrase, role);
    }
    terms.into_iter().for_each(|term| sentence.account_for(term));
}
