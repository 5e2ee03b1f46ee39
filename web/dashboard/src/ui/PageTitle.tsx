/** Names the tab. `asHeading` also names a page that shows no heading, for screen readers. */
export function PageTitle({ title, asHeading = false }: { title: string; asHeading?: boolean }) {
  return (
    <>
      <title>{`${title} · Tokenglass`}</title>
      {asHeading && <h1 className="unseen">{title}</h1>}
    </>
  );
}
