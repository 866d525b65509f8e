import { beep } from './audio.js';
import { settings } from './settings.js';

export class Game {
  constructor(canvas) {
    this.ctx = canvas.getContext('2d');
    this.running = false;
    this.reset();
  }

  reset() {
    this.x = 200;
    this.stars = [];
    this.score = 0;
    this.lives = 5;
    this.untilNext = 0;
  }

  update(dt, direction) {
    this.x = Math.max(40, Math.min(360, this.x + direction * settings.basketSpeed * dt));
    this.untilNext -= dt;
    if (this.untilNext <= 0) {
      this.stars.push({ x: 30 + Math.random() * 340, y: 0 });
      this.untilNext = 0.9;
    }
    for (const star of this.stars) {
      star.y += settings.fallSpeed * dt;
      if (star.y < 335) continue;
      if (Math.abs(star.x - this.x) < settings.basketWidth / 2) {
        this.score += settings.starPoints;
        beep(880);
      } else {
        this.lives--;
        beep(160, 0.3);
      }
    }
    this.stars = this.stars.filter((star) => star.y < 335);
    if (this.lives <= 0) this.running = false;
  }

  draw() {
    const { ctx } = this;
    ctx.clearRect(0, 0, 400, 360);
    ctx.fillStyle = '#facc15';
    for (const star of this.stars) ctx.fillRect(star.x - 5, star.y - 5, 10, 10);
    ctx.fillStyle = '#38bdf8';
    ctx.fillRect(this.x - settings.basketWidth / 2, 340, settings.basketWidth, 12);
    ctx.fillStyle = '#fff';
    ctx.font = '16px monospace';
    ctx.fillText(`Score: ${this.score}`, 10, 22);
    ctx.fillText(`Lives: ${this.lives}`, 310, 22);
    if (this.lives <= 0) ctx.fillText('GAME OVER', 155, 180);
  }
}
