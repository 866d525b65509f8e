import { useState } from 'react';
import { createRoot } from 'react-dom/client';

import { Form } from './Form.jsx';
import { Plants } from './Plants.jsx';
import { changePassword, currentUser, seed, signIn, signOut, signUp } from './store.js';

const secret = (name, label, autoComplete) => ({ name, label, autoComplete, type: 'password' });
const NAME = { name: 'name', label: 'Your name', autoComplete: 'name', maxLength: 30 };
const EMAIL = { name: 'email', label: 'Email', type: 'email', autoComplete: 'email' };
const SIGN_IN = [EMAIL, secret('password', 'Password', 'current-password')];
const SIGN_UP = [NAME, EMAIL, secret('password', 'Password (8+ characters)', 'new-password')];
const CHANGE = [
  secret('current', 'Current password', 'current-password'),
  secret('next', 'New password (8+ characters)', 'new-password'),
];

function Welcome({ onDone }) {
  const [isNew, setIsNew] = useState(false);
  const title = isNew ? 'Create account' : 'Sign in';
  const submit = (values) => (isNew ? signUp : signIn)(values).then(onDone);
  return (
    <>
      <h2>{title}</h2>
      <Form key={title} fields={isNew ? SIGN_UP : SIGN_IN} button={title} onSubmit={submit} />
      <p>Just looking? Sign in as robin@example.com with the password green-fingers.</p>
      <button onClick={() => setIsNew(!isNew)}>{isNew ? 'I have an account' : 'Sign up'}</button>
    </>
  );
}

function Account({ user }) {
  const [notice, setNotice] = useState('');
  async function submit(values) {
    setNotice('');
    await changePassword(values);
    setNotice('Your password has been changed.');
  }
  return (
    <>
      <h2>Account of {user.email}</h2>
      <Form fields={CHANGE} button="Change password" onSubmit={submit} />
      <p role="status">{notice}</p>
    </>
  );
}

function App() {
  const [user, setUser] = useState(currentUser);
  const [view, setView] = useState('Plants');
  function leave() {
    signOut();
    setUser(undefined);
    setView('Plants');
  }
  return (
    <>
      <header>
        <h1>Windowsill</h1>
        {user && (
          <nav>
            {['Plants', 'Account'].map((name) => (
              <button key={name} aria-current={view === name && 'page'} onClick={() => setView(name)}>
                {name}
              </button>
            ))}
            <button onClick={leave}>Sign out</button>
          </nav>
        )}
      </header>
      <main>
        {!user && <Welcome onDone={() => setUser(currentUser())} />}
        {user && view === 'Plants' && <Plants user={user} />}
        {user && view === 'Account' && <Account user={user} />}
      </main>
    </>
  );
}

seed().then(() => createRoot(document.getElementById('root')).render(<App />));
