export function ErrorNotice({ error }: { error: Error }) {
  return (
    <p className="notice error" role="alert">
      {error.message}
    </p>
  );
}
