import { createRoot } from 'react-dom/client';
import { BrowserRouter, Route, Routes } from 'react-router-dom';
import Header from './components/Header';
import Home from './pages/Home';
import Price from './pages/Price';
import Unlinked from './pages/Unlinked';

createRoot(document.getElementById('root')).render(
  <BrowserRouter>
    <Header />
    <main>
      <Routes>
        <Route path="/" element={<Home />} />
        <Route path="/price" element={<Price />} />
        <Route path="/unlinked" element={<Unlinked />} />
        <Route path="*" element={<h1>Nothing here</h1>} />
      </Routes>
    </main>
  </BrowserRouter>,
);
