const db = supabase.createClient('https://larder-of-tests.supabase.co', 'public-key');
const main = document.querySelector('main');

function showForm(html, submit) {
  main.innerHTML = `${html}<p role="status"></p>`;
  main.querySelector('form').onsubmit = async (event) => {
    event.preventDefault();
    const { error } = await submit(Object.fromEntries(new FormData(event.target)));
    if (error) main.querySelector('[role=status]').textContent = 'That did not work.';
    else draw();
  };
}

function showDoor(isNew) {
  const fields = `<label>Email <input name="email" type="email" required></label>
    <label>Password <input name="password" type="password" required></label>`;
  showForm(
    `<h1>Larder</h1><form>${fields}<button>${isNew ? 'Open a larder' : 'Come in'}</button></form>
    <p><button id="other">${isNew ? 'I have a larder' : 'I am new here'}</button></p>`,
    (values) => (isNew ? db.auth.signUp(values) : db.auth.signInWithPassword(values)),
  );
  main.querySelector('#other').onclick = () => showDoor(!isNew);
}

async function showJars(user, kitchen) {
  const { data: jars } = await db.from('jars').select('id, label, opened').order('id');
  showForm(
    `<h1></h1><nav><button id="leave">Sign out</button></nav><ul></ul>
    <form><label>Label <input name="label" required></label><button>Shelve</button></form>`,
    ({ label }) => db.from('jars').insert({ label }),
  );
  main.querySelector('h1').textContent = kitchen;
  main.querySelector('#leave').onclick = () => db.auth.signOut().then(draw);
  for (const jar of jars ?? []) {
    const row = main.querySelector('ul').appendChild(document.createElement('li'));
    row.innerHTML = `<h2></h2><p>${jar.opened ? 'opened' : 'sealed'}</p><button>${jar.opened ? 'Seal' : 'Unseal'}</button>`;
    row.querySelector('h2').textContent = jar.label;
    row.querySelector('button').onclick = async () => {
      await db.from('jars').update({ opened: !jar.opened }).eq('id', jar.id);
      draw();
    };
  }
}

async function draw() {
  const user = (await db.auth.getSession()).data.session?.user;
  if (!user) return showDoor(false);
  const { data: profile } = await db.from('profiles').select('kitchen').single();
  if (profile.kitchen) return showJars(user, profile.kitchen);
  showForm('<h1>Welcome</h1><form><label>Kitchen <input name="kitchen" required></label><button>Go on</button></form>', (values) =>
    db.from('profiles').update(values).eq('id', user.id),
  );
}

draw();
