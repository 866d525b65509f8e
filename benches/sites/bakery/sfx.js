const Sfx = (function () {
  const clips = {};
  ['pop', 'coin'].forEach((name) => {
    clips[name] = new Audio('sounds/' + name + '.wav');
    clips[name].volume = 0.6;
  });

  return {
    play(name) {
      if (!document.getElementById('sound').checked) return;
      clips[name].currentTime = 0;
      clips[name].play().catch(() => {});
    },
  };
})();
