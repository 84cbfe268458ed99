import "std/policies" as policies;
policies::power_of_too()
