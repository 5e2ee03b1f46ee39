interface Props {
  label: string;
  value: string;
  options: { name: string; title: string }[];
  onChange: (name: string) => void;
}

export function Select({ label, value, options, onChange }: Props) {
  // An address may name something that is not on offer; the control must still tell the truth.
  const offered = options.some(({ name }) => name === value);
  return (
    <select
      className="field"
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    >
      {!offered && <option value={value}>{value}</option>}
      {options.map(({ name, title }) => (
        <option key={name} value={name}>
          {title}
        </option>
      ))}
    </select>
  );
}
