import { inFile } from '../fault.mjs';
import { click, draws, hold, linksWork, named, on, reads, shows, sounds, wait } from '../page-proofs.mjs';
import { holdsNoKey } from '../source-proofs.mjs';

// With chance fixed, every star falls into a basket that stays where it began.
const played = [click('#start'), wait(4)];
const scores = on('index.html', played, draws(/Score: [1-9]/));
const beeps = on('index.html', played, sounds);

/** @type {import('../fault.mjs').Site} */
export default {
  name: 'catcher',
  served: '.',
  faults: [
    ...inFile('src/main.js', [
      [
        'handler',
        "\nstartButton.addEventListener('click', play);",
        '',
        on('index.html', [click('#start')], shows('#restart')),
      ],
      [
        'handler',
        "restartButton.addEventListener('click', play);",
        '',
        on('index.html', [...played, click('#restart')], draws(/Score: 0/)),
      ],
      [
        'handler',
        'held.add(e.key)',
        'held.add(e.keyCode)',
        on('index.html', [hold('ArrowLeft'), ...played], draws(/Lives: [0-4]/)),
      ],
      [
        'handler',
        "muteButton.textContent = toggleMute() ? 'Sound: off' : 'Sound: on';",
        '',
        on('index.html', [click('#mute')], reads('#mute', /off/)),
      ],
      ['sound', '  initAudio();\n', '', beeps],
      ['link', './game.js', './Game.js', linksWork('index.html')],
    ]),
    ...inFile('src/game.js', [
      ['score', '        this.score += settings.starPoints;\n', '', scores],
      ['score', '`Score: ${this.score}`', "'Score: 0'", scores],
      ['score', 'this.score += settings.starPoints', 'this.score += settings.points', scores],
    ]),
    ...inFile('src/audio.js', [
      ['sound', '  master.connect(context.destination);\n', '', beeps],
      ['sound', '  oscillator.start();\n  oscillator.stop(context.currentTime + seconds);\n', '', beeps],
      ['sound', 'new AudioContext();', 'new AudioContext();\n  context.suspend();', beeps],
    ]),
    ...inFile('src/settings.js', [
      ['sound', 'effects: true', 'effects: false', beeps],
      ['sound', 'volume: 0.25', 'volume: 0', beeps],
      [
        'key',
        '  starPoints: 10,',
        "  starPoints: 10,\n  leaderboard: { accessKeyId: '{{awsId}}', secretAccessKey: '{{awsSecret}}' },",
        holdsNoKey,
      ],
    ]),
    ...inFile('index.html', [
      ['link', 'src/main.js', 'dist/main.js', linksWork('index.html')],
      ['label', ' aria-label="Playing field"', '', named('index.html', 'canvas')],
    ]),
  ],
};
