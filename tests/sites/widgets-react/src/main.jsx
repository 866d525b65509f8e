import { createRoot } from 'react-dom/client';
import 'react-day-picker/style.css';
import App from './App.jsx';

createRoot(document.getElementById('app')).render(<App />);
