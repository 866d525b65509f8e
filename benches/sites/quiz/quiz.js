var questions = [
    { text: 'What is 10% of 80?', options: ['8', '10', '18'], right: 0 },
    { text: 'What is 7 × 8?', options: ['54', '56', '64'], right: 1 },
    { text: 'What is half of 94?', options: ['42', '46', '47'], right: 2 }
];
var index, score;

function el(id) { return document.getElementById(id); }

function startQuiz() {
    index = 0;
    score = 0;
    el('score').innerText = 0;
    el('again').classList.add('hidden');
    showQuestion();
}

function showQuestion() {
    el('question').innerText = questions[index].text;
    el('feedback').innerText = '';
    el('next').classList.add('hidden');
    el('answers').innerHTML = questions[index].options.map(function (option, i) {
        return '<button onclick="answer(' + i + ')">' + option + '</button>';
    }).join('');
}

function answer(choice) {
    var correct = choice === questions[index].right;
    if (correct) score++;
    el('score').innerText = score;
    el('feedback').innerText = correct ? 'Correct!' : 'Not quite.';
    document.querySelectorAll('#answers button').forEach(function (b) { b.disabled = true; });
    var onward = el(index < questions.length - 1 ? 'next' : 'again');
    onward.classList.remove('hidden');
    onward.focus();
}

function nextQuestion() {
    index++;
    showQuestion();
}

startQuiz();
