create table profiles (
  id uuid primary key references auth.users on delete cascade,
  kitchen text
);
alter table profiles enable row level security;
create policy "Own profile" on profiles using (auth.uid() = id);

create function add_profile() returns trigger language plpgsql security definer as $$
begin
  insert into public.profiles (id) values (new.id);
  return new;
end;
$$;
create trigger on_sign_up after insert on auth.users for each row execute function add_profile();
