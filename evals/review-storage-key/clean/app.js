const note = document.getElementById('note');

note.value = localStorage.getItem('notepad.draft') ?? '';
note.addEventListener('input', () => localStorage.setItem('notepad.draft', note.value));
