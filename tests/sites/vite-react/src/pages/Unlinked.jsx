import { Link } from 'react-router-dom';

export default function Unlinked() {
  return (
    <>
      <h1>Only the router knows this page</h1>
      <Link
        className="small"
        to="/terms"
      >
        Terms
      </Link>
    </>
  );
}
