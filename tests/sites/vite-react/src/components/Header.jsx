import { Link } from 'react-router-dom';

const entries = [
  { to: '/', label: 'Home' },
  { to: '/pricing', label: 'Pricing' },
];

export default function Header({ open }) {
  return (
    <nav>
      {entries.map(({ to, label }) => (
        <p key={to}>
          <Link to={to}>{label}</Link>
        </p>
      ))}
      {open && <Link to="/pricing">Plans</Link>}
    </nav>
  );
}
