export default function Button({ className, ...rest }) {
  return <button className={`button ${className}`} style={{ padding: 12 }} {...rest} />;
}
