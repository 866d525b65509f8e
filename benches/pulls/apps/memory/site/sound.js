const sound = (() => {
  const TUNES = { flip: [440], match: [523, 784], miss: [196], win: [523, 659, 784, 1047], lose: [330, 262, 196] };
  let context;
  let muted = store.get('muted', false);

  function note(frequency, delay) {
    context ??= new AudioContext();
    const oscillator = context.createOscillator();
    const gain = context.createGain();
    const at = context.currentTime + delay;
    oscillator.frequency.value = frequency;
    gain.gain.setValueAtTime(0.15, at);
    gain.gain.exponentialRampToValueAtTime(0.001, at + 0.15);
    oscillator.connect(gain).connect(context.destination);
    oscillator.start(at);
    oscillator.stop(at + 0.15);
  }

  return {
    isMuted: () => muted,
    toggle() {
      muted = !muted;
      store.set('muted', muted);
    },
    play(name) {
      if (muted) return;
      TUNES[name].forEach((frequency, i) => note(frequency, i * 0.12));
    },
  };
})();
