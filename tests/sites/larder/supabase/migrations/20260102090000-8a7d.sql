create table jars (
  id bigint generated always as identity primary key,
  user_id uuid not null default auth.uid() references auth.users,
  label text not null,
  opened boolean not null default false
);
alter table jars enable row level security;
create policy "Own jars" on jars using (auth.uid() = user_id);
