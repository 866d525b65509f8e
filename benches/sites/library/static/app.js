(async () => {
  'use strict';
  const byId = (id) => document.getElementById(id);
  const CONFIG = { pageSize: 3 };

  byId('cookies').hidden = 'consent' in localStorage;
  const choose = (answer) => () => {
    localStorage.setItem('consent', answer);
    byId('cookies').hidden = true;
  };
  byId('accept').addEventListener('click', choose('yes'));
  byId('decline').addEventListener('click', choose('no'));

  const tools = await (await fetch('tools.json')).json();
  const list = (names) => {
    const rows = names.length ? names : ['No tool matches.'];
    byId('tools').replaceChildren(...rows.map((name) => Object.assign(document.createElement('li'), { textContent: name })));
    byId('more').hidden = names.length === tools.length;
  };

  byId('find').addEventListener('submit', (event) => {
    event.preventDefault();
    list(tools.filter((name) => name.toLowerCase().includes(byId('q').value.toLowerCase())));
  });
  byId('more').addEventListener('click', (event) => {
    event.preventDefault();
    list(tools);
  });
  list(tools.slice(0, CONFIG.pageSize));
})();
