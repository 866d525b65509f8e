import { QUESTIONS } from './questions.js';

const POINTS = 10;

export function newGame() {
  return { questions: QUESTIONS, index: 0, score: 0 };
}

export function current(game) {
  return game.questions[game.index];
}

export function answer(game, choice) {
  const right = choice === current(game).answer;
  if (right) game.score += POINTS;
  game.index += 1;
  return right;
}
