let context;

function chime() {
  if (settings.quiet) return;
  context ??= new AudioContext();
  const tone = context.createOscillator();
  tone.connect(context.destination);
  tone.start();
  tone.stop(context.currentTime + 0.1);
}
